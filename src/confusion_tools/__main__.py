import sys

from confusion_tools.cli.main import main

sys.exit(main())
