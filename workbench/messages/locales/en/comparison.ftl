comparison-values = The first has { $first }, and the second { $second }.
comparison-only = Only in the { $side ->
       *[first] first
        [second] second
    } ({ $count }): { $items }.
comparison-other-order = They rank the same items in another order.
comparison-other-outputs = Their charts or files differ, or only one gives an answer.
