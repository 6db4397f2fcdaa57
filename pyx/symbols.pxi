cimport cython
from cpython.number cimport PyIndex_Check
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t

cdef uint32_t FIRST_INTERNED = 1U << 31
cdef uint32_t UNKNOWN = UINT32_MAX


@cython.final
@cython.internal
cdef class Number:
    """A symbol's token, boxed so that it can change without the symbol being hashed again."""

    cdef uint32_t token


@cython.final
cdef class SymbolTable:
    """Gives each distinct symbol its own token.

    An integer below 2**31 is its own token, so most arrays pass through untouched. Every other symbol is numbered
    from 2**31 in order of arrival. Only one thread at a time may learn.
    """

    cdef dict tokens  # Each symbol's Number.
    cdef list numbers
    cdef readonly list symbols

    def __cinit__(self):
        self.tokens = {}
        self.numbers = []
        self.symbols = []

    def __len__(self):
        return len(self.symbols)

    def __contains__(self, symbol):
        """Whether it has been given a number."""
        return symbol in self.tokens

    cdef int64_t token(self, symbol, bint learn) except -1:
        cdef uint32_t number
        cdef Number known
        if type(symbol) is not str and type(symbol) is not tuple:
            # True and 1.0 are refused because, as keys, they would be the same symbol as 1.
            if PyIndex_Check(symbol) or isinstance(symbol, (float, numpy.floating, numpy.bool_)):
                symbol = number = as_uint32(symbol, "a numeric token")
                if number < FIRST_INTERNED:
                    return number
        try:
            known = self.tokens.get(symbol)
        except TypeError:
            raise wrong_type("a symbol", "hashable", symbol) from None
        if known is not None:
            return known.token
        if not learn:
            return UNKNOWN
        if len(self.symbols) == UNKNOWN - FIRST_INTERNED:
            raise InputError(f"a memory holds at most {len(self.symbols)} distinct symbols")
        known = Number.__new__(Number)
        known.token = FIRST_INTERNED + len(self.symbols)
        self.tokens[symbol] = known
        self.numbers.append(known)
        self.symbols.append(symbol)
        return known.token

    cdef object translate(self, symbols, str name, bint learn):
        cdef Tokens given, tokens
        cdef size_t i
        cdef uint32_t bits = 0
        array = as_vector(symbols, name)
        if array is None:
            items = as_items(symbols, name)
            tokens = new_tokens(len(items))
            for i in range(tokens.length):
                heed_signals(i)
                tokens.data[i] = self.token(items[i], learn)
            return tokens.array
        given = pin(array)
        for i in range(given.length):
            bits |= given.data[i]
        if bits < FIRST_INTERNED:
            return array
        tokens = new_tokens(given.length)
        for i in range(given.length):
            heed_signals(i)
            tokens.data[i] = given.data[i] if given.data[i] < FIRST_INTERNED else self.token(given.data[i], learn)
        return tokens.array

    def learn(self, symbols, /):
        """The symbols' tokens as a uint32 array, numbering those that are new."""
        return self.translate(symbols, "symbols", True)

    def encode(self, window, /):
        """The same without learning: a new symbol becomes a token that no log holds."""
        return self.translate(window, "a window", False)

    def decode(self, uint32_t token, /):
        return token if token < FIRST_INTERNED else self.symbols[token - FIRST_INTERNED]

    def truncate(self, Py_ssize_t length, int64_t last_used, /):
        """Forgets what was learned since it had this length, but for the tokens up to `last_used`."""
        length = max(length, last_used + 1 - FIRST_INTERNED)
        while len(self.symbols) > length:
            self.numbers.pop()
            del self.tokens[self.symbols.pop()]

    def renumber(self, tail, uint32_t last_used, /):
        """Changes the table, and in place the tokens of a stream's tail, to what learning that stream would give.

        `last_used` is the greatest token before the tail.
        """
        cdef Tokens stream = pin(tail, PyBUF_WRITABLE)
        cdef uint32_t first = max(last_used + 1, FIRST_INTERNED), count = 0, old
        cdef size_t i, kept = first - FIRST_INTERNED
        cdef list numbers = self.numbers[kept:], symbols = self.symbols[kept:]
        cdef Tokens renumbered = pin(numpy.zeros(len(symbols), UINT32), PyBUF_WRITABLE)
        for i in range(stream.length):
            if stream.data[i] >= first:
                old = stream.data[i] - first
                number = numbers[old]
                if not renumbered.data[old]:
                    (<Number>number).token = renumbered.data[old] = first + count
                    self.numbers[kept + count], self.symbols[kept + count] = number, symbols[old]
                    count += 1
                stream.data[i] = renumbered.data[old]
        del self.numbers[kept + count:], self.symbols[kept + count:]
        for i in range(renumbered.length):
            if not renumbered.data[i]:
                del self.tokens[symbols[i]]
