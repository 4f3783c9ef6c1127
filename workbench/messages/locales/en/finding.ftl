finding-number = Finding { $number }
finding-numbers = The numbers
finding-cut = The first, highest and lowest rows
finding-cut-from = These are { $shown } of its { $total } rows.
finding-whole-run = The whole run
