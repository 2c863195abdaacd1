"""Run a notebook on this Python, whatever other kernels Jupyter knows of."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from ridge_bandits._support.files import write_text


def run_notebook(source: str, results: str, path: str) -> None:
    os.environ["RIDGE_BANDITS_RESULTS"] = results
    notebook = jupytext.read(source)
    # With no folder to look in, Jupyter offers only ipykernel's own kernel, which runs sys.executable.
    kernels = KernelSpecManager(kernel_dirs=[])
    with TemporaryDirectory() as private:  # for its sockets, which over TCP other users could read
        manager = AsyncKernelManager(
            kernel_name="python3", kernel_spec_manager=kernels, transport="ipc", ip=f"{private}/kernel"
        )
        resources = {"metadata": {"path": Path.cwd()}}
        NotebookClient(notebook, manager, record_timing=False, resources=resources).execute(cleanup_kc=True)
    write_text(path, jupytext.writes(notebook, "ipynb"))
