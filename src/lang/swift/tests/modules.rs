use crate::lang::fixture::{check_calls, check_edges};

#[test]
fn a_target_sees_itself_and_what_it_imports() {
    check_calls(
        r#"
=== Package.swift
import PackageDescription
let package = Package(targets: [.target(name: "Core", path: "Library/Code")])
=== Library/Code/Deep/Core.swift
public func start() {}
public func shared() {}
func inner() {}
=== Sources/Umbrella/All.swift
@_exported import Core
=== Sources/App/Own.swift
func shared() {}
=== Sources/App/main.swift
import Umbrella
start() // => start
shared() // => Sources/App/Own.swift::shared
inner() // => ?inner
=== Sources/Tool/main.swift
import Core
Core.shared() // => Library/Code/Deep/Core.swift::shared
=== Sources/Alone/main.swift
start() // => ?start
=== Tests/CoreTests/Inner.swift
@testable import Core
func run() { inner() } // => inner"#,
    );
}

#[test]
fn an_app_with_no_manifest_is_one_module() {
    check_edges(
        r"
=== Sources/Models/Package.swift
struct Package {}
=== Sources/Views/Row.swift
func show(_ item: Package) {} // => Package",
    );
}

#[test]
fn private_names_stay_in_their_file() {
    check_calls(
        r"
=== A.swift
struct Tank {}
private func log() {}
private extension Tank { func fill() {} }
func a(tank: Tank) { log(); tank.fill() } // => A.swift::log, A.swift::Tank.fill
=== B.swift
fileprivate func log() {}
extension Tank { fileprivate func fill() {} }
func b(tank: Tank) { log(); tank.fill() } // => B.swift::log, B.swift::Tank.fill",
    );
}

#[test]
fn every_branch_of_a_condition_is_read() {
    check_calls(
        r"
=== A.swift
#if os(iOS)
struct Screen { func wake() -> Screen { self } }
func beep() {}
#else
struct Screen { func dim() {} }
func beep() {}
#endif
func run(screen: Screen) {
    beep() // => beep@3
    screen
    #if os(iOS)
        .wake() // => Screen.wake
    #endif
        .dim() // => Screen.dim
}",
    );
}

#[test]
fn an_imported_type_shares_its_name_with_a_standard_one() {
    check_edges(
        r"
=== Package.swift
import PackageDescription
=== Sources/Models/List.swift
public struct List { public init(id: Int) {} }
=== Sources/App/Screen.swift
import Models
import SwiftUI
let model = List(id: 1) // => List, List.init
let view = List {}",
    );
}

#[test]
fn a_path_may_be_assigned_to_a_target() {
    check_calls(
        r#"
=== Package.swift
import PackageDescription
let core: Target = .target(name: "Core")
core.path = "Sources"
=== Sources/Core.swift
func start() { Core.start() } // => start"#,
    );
}
