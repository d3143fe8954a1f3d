# assert_equal ACTUAL EXPECTED prints one line of TAP, and finish ends the test file.
count=0
status=0

assert_equal() {
  count=$((count + 1))
  if [ "$1" = "$2" ]; then
    echo "ok $count - $2"
  else
    echo "not ok $count - $2"
    echo "# got: $1"
    status=1
  fi
}

finish() {
  echo "1..$count"
  exit $status
}
