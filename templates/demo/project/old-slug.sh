#!/bin/sh
# An earlier attempt, which nothing calls.
printf '%s\n' "$1" | tr ' ' '_'
