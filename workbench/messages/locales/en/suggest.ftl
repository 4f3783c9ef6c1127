suggest-by-group = Show the { $how ->
    [total] total
   *[mean] average
} { $figure } for each { $group }.
suggest-over-time = Chart the { $how ->
    [total] total
   *[mean] average
} { $figure } for each { $period } of { $time }.
suggest-top = Which ten values of { $group } have the highest { $how ->
    [total] total
   *[mean] average
} { $figure }?
suggest-rows-over-time = Chart the number of rows for each { $period } of { $time }.
suggest-count = How many rows are there for each { $group }?
suggest-related = What is the correlation between { $first } and { $second }?
suggest-spread = What are the lowest, median and highest { $figure }?
suggest-missing = How many values are missing in each column?
suggest-rows = How many rows are there?
suggest-in-table = In { $table }: { $question }
suggest-highest = Which { $name } has the highest { $figure }?
