. ./tests/tap.sh

assert_equal "$(sh slug.sh 'News')" "news"
assert_equal "$(sh slug.sh 'FAQ')" "faq"
assert_equal "$(sh slug.sh 'Long Run')" "long-run"
assert_equal "$(sh slug.sh 'Work, then rest')" "work-then-rest"
assert_equal "$(sh slug.sh 'Steps 1/2')" "steps-1-2"
assert_equal "$(sh slug.sh 'Wide   gap')" "wide-gap"
assert_equal "$(sh slug.sh 'Is it done?')" "is-it-done"
assert_equal "$(sh slug.sh '(Draft) plan')" "draft-plan"
finish
