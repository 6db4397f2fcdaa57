"""With pybrain, Cython and setuptools installed: `python setup.py build_ext --inplace`. There is nothing to link."""

from Cython.Build import cythonize
from setuptools import Extension, setup

import pybrain

setup(name="find", ext_modules=cythonize([Extension("find", ["find.pyx"], include_dirs=[pybrain.get_include()])]))
