from citewell.app.cli.main import main

main()
