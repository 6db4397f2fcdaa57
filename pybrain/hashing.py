"""MurmurHash3 x86_32. Results are unsigned; a value or seed outside 0..2**32-1 is an error, never wrapped."""

from pybrain._core import hash_bytes, hash_combine_u32, hash_string, hash_strings, murmur_hash32, simd_level

__all__ = ["hash_bytes", "hash_combine_u32", "hash_string", "hash_strings", "murmur_hash32", "simd_level"]
