"""Makes the C library cimportable from the extension. The build runs it as `export.py FOLDER`.

A downstream extension must not have to link against pybrain, which each platform does differently. So each function
of capi.pxd gets a wrapper in the extension (exports.pxi) and a declaration in the wheel (_core.pxd). Cython then
fetches the wrappers when the downstream module is imported, and checks their signatures.
"""

import re
import sys
from pathlib import Path

FUNCTION = re.compile(r"^    (?P<result>\w[\w ]*[ *])(?P<name>pb_\w+)\((?P<parameters>[^)]*)\)\n", re.MULTILINE)
HEADING = "# pybrain's C library. The headers in pybrain.get_include() state the contracts.\n"


def signature(function: re.Match[str], qualifier: str = "") -> str:
    result, parameters = (
        re.sub(r"\bpb_", f"{qualifier}pb_", " ".join(function[part].split())) for part in ("result", "parameters")
    )
    return f"{result} {function['name']}({parameters}) noexcept nogil"


def wrapper(function: re.Match[str]) -> str:
    arguments = ", ".join(re.findall(r"(\w+)\s*(?:,|$)", function["parameters"]))
    verb = "" if function["result"] == "void " else "return "
    return f"cdef api {signature(function, 'c.')}:\n    {verb}c.{function['name']}({arguments})\n"


def main(folder: Path) -> None:
    _, declarations = Path(__file__).with_name("capi.pxd").read_text("utf-8").split("\n", 1)
    functions = list(FUNCTION.finditer(declarations))
    imported = "".join(f"cdef {signature(function)}\n" for function in functions)
    (folder / "pxd").mkdir(exist_ok=True)
    (folder / "pxd/__init__.pxd").write_text("from pybrain._core cimport *\n", "utf-8")
    (folder / "pxd/_core.pxd").write_text(f"{HEADING}{FUNCTION.sub('', declarations)}\n{imported}", "utf-8")
    (folder / "exports.pxi").write_text("\n".join(map(wrapper, functions)), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
