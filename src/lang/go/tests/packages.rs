use super::*;

#[test]
fn an_import_binds_the_name_in_the_package_clause() {
    check_calls(
        r#"
=== go.mod
module example.com/shop/v2
=== tax-rules/rules.go
package vat
func Rate() {}
=== money/money.go
package money
func Round() {}
func Floor() {}
=== main.go
package main
import (
    "math"
    "example.com/shop/v2/tax-rules"
    cash "example.com/shop/v2/money"
    . "example.com/shop/v2/money"
)
func main() {
    vat.Rate() // => Rate
    cash.Round() // => Round
    Floor() // => Floor
    math.Round()
}
"#,
    );
}

#[test]
fn workspaces_replacements_and_vendoring_choose_among_copies() {
    check_calls(
        r#"
=== go.work
use (
    ./app
    ./new/log
)
=== app/go.mod
module example.com/app
replace example.com/yaml v1.0.0 => ../fork
=== app/main.go
package main
import ("example.com/log"; "example.com/yaml"; "example.com/zip")
func main() {
    log.Print() // => new/log/log.go::Print
    yaml.Load() // => Load
    zip.Open() // => Open
}
=== app/vendor/example.com/zip/zip.go
package zip
func Open() {}
=== fork/yaml.go
package yaml
func Load() {}
=== app/old/go.mod
module example.com/log
=== app/old/log.go
package log
func Print() {}
=== new/log/go.mod
module example.com/log
=== new/log/log.go
package log
func Print() {}
"#,
    );
}

#[test]
fn a_repository_with_no_manifest_finds_its_own_packages() {
    check_calls(
        r#"
=== store/store.go
package store
func Open() {}
=== main.go
package main
import "github.com/acme/tool/store"
func main() { store.Open() } // => Open
"#,
    );
}

#[test]
fn tests_and_ignored_files_are_apart_from_their_package() {
    check_calls(
        r#"
=== go.mod
module m
=== a/a.go
package a
func helper() {}
func Run() { helper() } // => a/a.go::helper
=== a/a_test.go
package a_test
import "m/a"
func helper() {}
func use() { helper(); a.Run(); a.Hidden() } // => a/a_test.go::helper, a/a.go::Run, Hidden
=== a/export_test.go
package a
func Hidden() { helper() } // => a/a.go::helper
=== a/0gen.go
//go:build ignore

package main
func Run() {}
"#,
    );
}

#[test]
fn twins_behind_build_tags_are_one_symbol() {
    let text = r"
=== a/bsd.go
//go:build (darwin || freebsd) && !linux

package a
func open() {}
=== a/open_linux.go
package a
func open() {}
=== a/use.go
package a
func use() { open() } // => a/open_linux.go::open
";
    check_calls(text);
    let fixture = Fixture::new(text);
    assert_eq!(crate::resolve::variants(&fixture, fixture.target("a/bsd.go::open")).len(), 2);
}

#[test]
fn a_local_hides_a_name_only_within_its_scope() {
    check_edges(
        r#"
=== a.go
package a
func size() int { return 0 }
func f(items []func()) {
    if size := size(); size > 0 { // => size
        print(size)
    }
    for _, size := range items { size() }
    size() // => size
size:
    for { break size }
}
func g(size func()) (result int) { size(); return result }
"#,
    );
}
