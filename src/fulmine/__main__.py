from fulmine.cli import main

main()
