. ./tests/tap.sh

assert_equal "$(sh slug.sh 'about')" "about"
assert_equal "$(sh slug.sh 'top-10')" "top-10"
finish
