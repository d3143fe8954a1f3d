#!/usr/bin/env bash
# Records the samples beside this script from the real tools. Every suite has three tests that pass, one that
# fails and one that is skipped; every lint-* and build-* sample has two errors.
# Needs pytest, cargo-nextest, node, go, perl, gcc, javac, and Maven with Debian's libsurefire-java,
# libmaven-compiler-plugin-java, libmaven-resources-plugin-java and junit4; and cmake, gradle, ruby, rake, rspec,
# phpunit, bats, jasmine and bun. A sample named *-passing has no failing test, and a load-* sample does not load.
out=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
record() { local name=$1; shift; "$@" 2>&1 | sed -e "s|$work|/project|g" -e "s|$HOME|/home/dev|g" -e "s|$(hostname)|host|g" >"$out/$name.txt"; }
enter() { mkdir -p "$work/$1" && cd "$work/$1" || exit; }

enter python
cat >test_sums.py <<'X'
import unittest
class Sums(unittest.TestCase):
    def test_one(self): self.assertEqual(1, 1)
    def test_two(self): self.assertEqual(2, 2)
    def test_three(self): self.assertEqual(3, 3)
    def test_wrong(self):
        print("99 passed in 0.01s")
        self.assertEqual(1, 2)
    @unittest.skip("later")
    def test_later(self): pass
X
record pytest pytest
record pytest-quiet pytest -q
record pytest-silent pytest -qq
record pytest-verbose pytest -v --color=yes
record unittest python3 -m unittest -v
pytest --junitxml=report.xml >/dev/null; record junit cat report.xml
python3 -m venv env && env/bin/pip -q install ruff mypy
printf 'import os\nimport sys\na: int = "a"\nb: str = 1\n' >bad.py
record lint-ruff env/bin/ruff check --select F bad.py
record lint-mypy env/bin/mypy bad.py

enter rust
mkdir src tests
printf '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
echo '#[test] fn one() {} #[test] fn two() {}' >src/lib.rs
echo '#[test] fn three() {} #[test] fn wrong() { assert_eq!(1, 2) } #[test] #[ignore] fn later() {}' >tests/sums.rs
record cargo cargo test --no-fail-fast
record cargo-quiet cargo test -q --no-fail-fast
record nextest cargo nextest run --no-fail-fast
echo 'pub fn f() -> u8 { a + b }' >src/lib.rs
record build-rustc cargo build

enter node
echo '{"private": true}' >package.json
npm install --silent jest vitest@3 mocha typescript eslint@9
suite='describe("sums", () => { it("one", () => {}); it("two", () => {}); it("three", () => {});
it("wrong", () => { throw new Error("no") }); it.skip("later", () => {}) })'
echo "$suite" >sums.test.js
echo "const { describe, it } = require('node:test'); $suite" >builtin.js
record jest npx jest --verbose
record vitest npx vitest run --globals
record vitest-verbose npx vitest run --globals --reporter verbose
record mocha npx mocha sums.test.js
record node-tap node --test --test-reporter tap builtin.js
record node-spec node --test --test-reporter spec builtin.js
record junit-node node --test --test-reporter junit builtin.js
printf 'const a: number = "a";\nconst b: string = 1;\n' >bad.ts
record build-tsc npx tsc --noEmit bad.ts
printf 'a();\nb();\n' >bad.js
record lint-eslint npx eslint --no-config-lookup --rule 'no-undef: 2' bad.js

enter go
printf 'module example.com/sums\ngo 1.19\n' >go.mod
cat >sums_test.go <<'X'
package sums
import "testing"
func TestOne(t *testing.T) {}
func TestTwo(t *testing.T) {}
func TestThree(t *testing.T) {}
func TestWrong(t *testing.T) { t.Fatal("no") }
func TestLater(t *testing.T) { t.Skip() }
X
record go-verbose go test -v ./...
record go-json go test -json ./...
record go-plain go test ./...
printf 'package sums\nvar A = a\nvar B = b\n' >bad.go
record build-go go build ./...

enter perl
echo 'use Test::More tests => 5; ok(1, "one"); ok(1, "two"); ok(1, "three"); ok(0, "wrong"); SKIP: { skip "later", 1 }' >sums.t
record tap perl sums.t

enter c
printf 'int f(void) { return a; }\nint g(void) { return b; }\n' >bad.c
record build-gcc gcc -c bad.c

enter java
mkdir -p src/test/java
version() { ls "/usr/share/maven-repo/org/apache/maven/plugins/maven-$1-plugin" | grep -E '^[0-9.]+$' | tail -1; }
plugin() { echo "<plugin><artifactId>maven-$1-plugin</artifactId><version>$(version "$1")</version></plugin>"; }
cat >pom.xml <<X
<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>sums</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>$(plugin resources)$(plugin compiler)$(plugin surefire)</plugins></build></project>
X
echo 'import org.junit.*; public class ATest { @Test public void one() {} @Test public void two() {} }' >src/test/java/ATest.java
echo 'import org.junit.*; public class BTest { @Test public void three() {} @Test public void wrong() { Assert.fail(); }
@Ignore @Test public void later() {} }' >src/test/java/BTest.java
cp -rL /usr/share/maven-repo repository 2>/dev/null
record maven mvn -B --offline -Dmaven.repo.local=repository test
printf 'class Bad {\nint a = x;\nint b = y;\n}\n' >src/test/java/Bad.java
record build-javac javac src/test/java/Bad.java
record build-maven mvn -B --offline -Dmaven.repo.local=repository test

enter gradle
mkdir -p src/test/java
echo "rootProject.name = 'sums'" >settings.gradle
echo "plugins { id 'java' }
dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }" >build.gradle
echo 'import org.junit.*; public class SumsTest { @Test public void one() {} @Test public void two() {} @Test public void three() {}
@Test public void wrong() { Assert.fail(); } @Ignore @Test public void later() {} }' >src/test/java/SumsTest.java
record gradle gradle --offline --no-daemon --console=plain test
record junit-gradle cat build/test-results/test/TEST-SumsTest.xml
sed -i 's/Assert.fail();//' src/test/java/SumsTest.java
record gradle-passing gradle --offline --no-daemon --console=plain test
record gradle-unchanged gradle --offline --no-daemon --console=plain test

enter cmake
cat >CMakeLists.txt <<'X'
cmake_minimum_required(VERSION 3.20)
project(sums NONE)
enable_testing()
foreach(name one two three)
  add_test(NAME ${name} COMMAND sh -c "echo 7 passed, 0 failed")
endforeach()
add_test(NAME wrong COMMAND sh -c "echo 2 tests, 1 failures; exit 1")
add_test(NAME later COMMAND sh -c "exit 77")
set_tests_properties(later PROPERTIES SKIP_RETURN_CODE 77)
X
cmake -S . -B build >/dev/null
record ctest ctest --test-dir build
record ctest-verbose ctest --test-dir build --verbose --parallel 2
record ctest-passing ctest --test-dir build --exclude-regex wrong
record ctest-empty ctest --test-dir build --tests-regex nothing

enter ruby
mkdir test spec
cat >test/sums_test.rb <<'X'
require "minitest/autorun"
class SumsTest < Minitest::Test
  def test_one; assert_equal 1, 1; end
  def test_two; assert_equal 2, 2; end
  def test_three; assert_equal 3, 3; end
  def test_wrong; assert_equal 1, 2; end
  def test_later; skip; end
end
X
echo 'require "rake/testtask"; Rake::TestTask.new { |task| task.pattern = "test/*_test.rb" }' >Rakefile
record minitest rake test
record minitest-verbose ruby test/sums_test.rb --verbose
record minitest-passing ruby test/sums_test.rb --exclude test_wrong
echo 'RSpec.describe "sums" do it("one") {}; it("two") {}; it("three") {}
it("wrong") { expect(1).to eq(2) }; xit("later") {} end' >spec/sums_spec.rb
record rspec rspec
record rspec-json rspec --format json
echo 'require "missing"' | tee spec/sums_spec.rb >test/sums_test.rb
record load-rspec rspec
record load-minitest ruby test/sums_test.rb

enter php
cat >SumsTest.php <<'X'
<?php
class SumsTest extends PHPUnit\Framework\TestCase {
    function testOne() { $this->assertSame(1, 1); }
    function testTwo() { $this->assertSame(2, 2); }
    function testThree() { $this->assertSame(3, 3); }
    function testWrong() { $this->assertSame(1, 2); }
    function testLater() { $this->markTestSkipped(); }
}
X
record phpunit phpunit SumsTest.php
record phpunit-passing phpunit --filter 'One|Two|Three' SumsTest.php

enter bats
printf '@test "%s" {\n  %s\n}\n' one true two true three true wrong false later skip >sums.bats
record bats bats sums.bats
record bats-pretty env TERM=xterm bats --pretty sums.bats

enter jasmine
echo 'describe("sums", () => { for (const name of ["one", "two", "three"]) it(name, () => { expect(1).toBe(1) });
it("wrong", () => { expect(1).toBe(2) }); xit("later", () => {}) })' >sums.spec.js
record jasmine jasmine sums.spec.js
record jasmine-passing jasmine --filter='one|two|three' sums.spec.js
record bun bun test
record bun-passing bun test --test-name-pattern 'one|two|three'
echo 'require("./missing")' >sums.spec.js
record load-bun bun test
