"""A stored table again, in one batch. This runs confined."""

import pyarrow as pa


def rewrite(paths: list[str]) -> None:
    source, target = paths
    table = pa.ipc.open_file(pa.memory_map(source)).read_all().combine_chunks()
    with pa.OSFile(target, "wb") as file, pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)
