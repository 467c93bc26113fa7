"""Usage: execute_notebook.py SOURCE TARGET. Runs a notebook in a new kernel, in its own folder."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

source, target = map(Path, sys.argv[1:])
try:
    notebook = nbformat.read(source, as_version=4)
except (ValueError, nbformat.ValidationError) as error:
    sys.exit(f"error: {source.name} is not a notebook: {error}")

started = []
client = NotebookClient(
    notebook,
    kernel_name="tslab",
    startup_timeout=300,
    record_timing=False,
    force_raise_errors=True,
    resources={"metadata": {"path": source.parent}},
    on_cell_execute=lambda cell, cell_index: started.append((cell_index + 1, cell)),
)
try:
    client.execute()
except (CellExecutionError, DeadKernelError) as error:
    number, cell = started[-1]
    # tslab makes no error output: it prints the cause to the cell's standard error.
    cause = "".join(output.text for output in cell.outputs if output.get("name") == "stderr")
    verb = "killed the kernel" if isinstance(error, DeadKernelError) else "failed"
    sys.exit(f"error: {source.name}: cell {number} {verb}:\n\n{cell.source}\n\n{cause}")
nbformat.write(notebook, target)
