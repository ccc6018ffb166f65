from fulmine_gateway.cli import main

main()
