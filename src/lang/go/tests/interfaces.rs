use super::*;

const STORES: &str = r#"
=== go.mod
module m
=== api/api.go
package api
type Key string
type Reader interface{ Get(Key) error }
type Store interface {
    Reader
    Put(Key)
}
func Load(store Store) { store.Get("") } // => Reader.Get
=== disk/disk.go
package disk
import "m/api"
type Archive struct{}
func (Archive) Get(key api.Key) error { return nil }
type Disk struct{ Archive }
func (*Disk) Put(key api.Key) {}
type Other struct{}
func (Other) Get(key string) error { return nil }
func (Other) Put(key api.Key) {}
"#;

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}

#[test]
fn a_call_through_an_interface_means_the_interfaces_method() {
    check_calls(STORES);
    assert_eq!(Fixture::new(STORES).indirect_uses("Archive.Get"), ["api/api.go:8"]);
}

#[test]
fn a_type_satisfies_the_interfaces_whose_signatures_it_has() {
    let fixture = Fixture::new(STORES);
    assert_eq!(fixture.descendants("Store"), ["Disk"]);
    assert_eq!(sorted(fixture.descendants("Reader")), ["Archive", "Disk", "Store"]);
    assert_eq!(sorted(fixture.ancestors("Disk")), ["Archive", "Reader", "Store"]);
    assert!(fixture.ancestors("Other").is_empty());
}

#[test]
fn methods_implement_only_the_interfaces_that_their_type_satisfies() {
    let fixture = Fixture::new(STORES);
    assert_eq!(fixture.descendants("Reader.Get"), ["Archive.Get"]);
    assert_eq!(fixture.descendants("Store.Put"), ["Disk.Put"]);
    assert_eq!(fixture.ancestors("Disk.Put"), ["Store.Put"]);
    assert!(fixture.ancestors("Other.Put").is_empty());
}
