answer-files = Files ({ $count })
answer-no-rows = No rows
answer-assumed = It assumed
answer-otherwise = Otherwise: { $value }
