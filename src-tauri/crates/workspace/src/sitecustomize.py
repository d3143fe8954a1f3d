# Redirects the imports of an editable install from the original project to its scratch copy.
# Longrun prepends the definitions of ORIGINAL_ROOT and COPY_ROOT.
# ruff: noqa: F821
import os
import sys


def _redirect_path(path):
    real_path = os.path.realpath(path) if os.path.isabs(path) else path
    is_in_copy = (real_path + os.sep).startswith(COPY_ROOT + os.sep)
    is_in_original = (real_path + os.sep).startswith(ORIGINAL_ROOT + os.sep)
    if is_in_copy or not is_in_original:
        return path
    return COPY_ROOT + real_path[len(ORIGINAL_ROOT) :]


def _redirect_imports():
    own_directory = os.path.dirname(__file__)
    sys.path[:] = [_redirect_path(path) for path in sys.path if path != own_directory]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            for package, path in list(getattr(module, "MAPPING", {}).items()):
                module.MAPPING[package] = _redirect_path(path)
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = map(_redirect_path, paths)

    # This module shadows any other `sitecustomize` on sys.path, which must still run.
    own_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own_module


_redirect_imports()
