use crate::lang::fixture::check_edges;

#[test]
fn imports_bind_classes_functions_constants_and_namespaces() {
    check_edges(
        r"
=== lib.php
<?php
namespace Shop\Tax;
class Rate {}
class Band {}
function rate() {}
function floor() {}
const TOP = 1;
=== use.php
<?php
namespace App;
use Shop\Tax;
use Shop\Tax\{Rate as Percent, function rate, const TOP}; // => Rate, rate, TOP
use function Shop\Tax\floor as low, Shop\Tax\rate as high; // => floor, rate
new Percent(rate(), TOP); // => Rate, rate, TOP
low(high()); // => floor, rate
new Tax\Band(\Shop\Tax\floor()); // => Band, floor
new Band(floor());
#[Percent(Tax\TOP)] function marked() {} // => Rate, TOP",
    );
}

#[test]
fn only_functions_and_constants_fall_back_to_the_global_namespace() {
    check_edges(
        r"
=== global.php
<?php
class Clock {}
if (!function_exists('now')) { function now() {} } // => now
function stop() {}
function boot() { define('DEBUG', true); }
=== app.php
<?php
namespace App {
    use Clock as Watch; // => Clock
    function stop() {}
    now(DEBUG, new Clock); // => now, DEBUG
    stop(); // => app.php::stop
    \stop(namespace\stop()); // => global.php::stop, app.php::stop
}
namespace Other {
    new Watch;
}",
    );
}

#[test]
fn the_autoloader_decides_between_classes_of_one_name() {
    check_edges(
        r#"
=== composer.json
{"autoload": {"psr-4": {"Shop\\": ["lib/", "src/"]}, "psr-0": {"Old_": "legacy"}}}
=== src/Tax/Rate.php
<?php namespace Shop\Tax; class Rate {}
=== legacy/Old/Cart.php
<?php class Old_Cart {}
=== tests/stubs.php
<?php
namespace { class Old_Cart {} }
namespace Shop\Tax { class Rate {} new Rate; } // => tests/stubs.php::Rate
=== tests/use.php
<?php
new Shop\Tax\Rate(new Old_Cart); // => src/Tax/Rate.php::Rate, legacy/Old/Cart.php::Old_Cart"#,
    );
}

#[test]
fn twins_that_nothing_decides_between_are_undecided() {
    check_edges(
        r"
=== a/Cart.php
<?php class Cart {}
=== b/Cart.php
<?php class Cart {}
=== use.php
<?php new Cart; // => ?Cart",
    );
}

#[test]
fn strings_and_arrays_name_what_they_call() {
    check_edges(
        r"
=== a.php
<?php
namespace Shop;
class Cart { static function make() {} function add() {} public $title; }
function tidy() {}
function label(string $text) {}
function run(Cart $cart, $any) { // => Cart
    array_map([$cart, 'add'], []); // => Cart.add
    call_user_func([Cart::class, 'make']); // => Cart, Cart.make
    call_user_func('Shop\Cart::make'); // => Cart, Cart.make
    usort($any, 'Shop\\tidy'); // => tidy
    $cart->add(...); // => Cart.add
    label('Shop\tidy'); // => label
    hook('Shop\tidy', [$any, 'add']); // => ?tidy, ?add
    return [[$cart, 'title'], ['add', 'make'], 'Other\Cart'];
}",
    );
}
