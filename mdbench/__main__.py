from mdbench.cli.main import main

main(prog_name="mdbench")
