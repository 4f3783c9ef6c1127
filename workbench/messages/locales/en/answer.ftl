answer-files = Files ({ $count })
answer-assumed = It assumed
answer-otherwise = Otherwise: { $value }
