from hearthrule.cli import main

main(prog_name="hearthrule")
