from pybrain.cli import main

main(prog_name="pybrain")
