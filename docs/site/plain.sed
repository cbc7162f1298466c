# For `doxygen` alone, which does not know the anchors that a git host gives to headings.
s/\[\([^]]*\)\](#[^)]*)/\1/g
s/\.md#[^)]*)/.md)/g
# Nor does it know folds.
s/^<details>.*\|^<summary>.*\|^<\/details>/@htmlonly[block]&@endhtmlonly/
