import sys

from sycl_kernels.cli import main

sys.exit(main())
