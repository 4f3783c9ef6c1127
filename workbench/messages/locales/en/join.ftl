join-many-to-many = A many-to-many join of { $left } and { $right } rows multiplied them to { $rows }: the key repeats on both sides. Unless every pair is meant, drop duplicates from one side, aggregate it first, or add key columns.
join-repeated = A join repeated rows of { $column }, and their { $total ->
        [mean] mean
       *[sum] sum
    } then counted { $once } rows as { $rows }. Aggregate before the join, or add key columns. If a value is meant to count once for each match, look it up with map() or a scalar subquery.
join-keys-spelt-apart = A join matched only { $matched } of { $left } rows on the left and { $matching } of { $right } on the right. The keys differ in case, spaces or leading zeros: make them alike first.
join-few-matches = A join matched only { $matched } of { $left } rows on the left and { $matching } of { $right } on the right. Check that these columns are the right keys, and are written alike.
