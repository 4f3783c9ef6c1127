board-first = Board
board-hidden-tile = A tile that you cannot see
board-missing-tile = This board has no such tile. { $way ->
   *[http] The board's `tiles` lists them.
    [page] It may have been removed; reload the page.
}
board-full = A board holds at most { $most } tiles. Remove one, or make another board.
board-not-your-analysis = Only its owner can put a saved analysis on a board. Ask them, or save the answer yourself.
board-no-dataset = This analysis has no data set to replay on. { $way ->
   *[http] Set its `dataset` first.
    [page] Upload the files as a data set, ask the question there, and save that answer.
}
board-dataset-gone = Its data set has been deleted, or is no longer shared. { $way ->
   *[http] Set the analysis's `dataset` to another.
    [page] Ask the question on another data set, and save that answer.
}
board-unknown-filter = No tile of this board has a parameter { $name }. Its filters are { $known }.
board-no-filters = No tile of this board has a parameter, so { $name } cannot be set.
