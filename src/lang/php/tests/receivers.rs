use crate::lang::fixture::check_calls;

/// Checks code beside two classes that share the name of a method.
fn check_beside_twins(code: &str) {
    let twins = "<?php\nclass Job { function run() {} }\nclass Step { function run() {} }";
    check_calls(&format!("=== twins.php\n{twins}\n=== use.php\n<?php{code}"));
}

#[test]
fn doc_comments_type_parameters_results_and_variables() {
    check_beside_twins(
        r"
/**
 * @param Job[] $jobs The jobs | all of them
 * @param array<string, list<Step>> $steps
 * @param array{job: Job, 'step'?: Step} $record
 * @param callable(Job, int=): Step $next
 * @return iterable<Job>|null
 */
function work(array $jobs, $steps, $record, $next, $any) {
    $jobs[0]->run(); // => Job.run
    foreach ($steps['a'] as $key => $step) $step->run(); // => Step.run
    ['job' => $job] = $record;
    $job->run(); // => Job.run
    $record['step']->run(); // => Step.run
    $next($job)->run(); // => Step.run
    foreach (work() as $done) $done->run(); // => work, Job.run
    /** @var Step $found */

    $found = $any->find();
    $found->run(); // => Step.run
    foreach ($any as $each) { /* @var $each Job */
        $each->run(); // => Job.run
    }
}",
    );
}

#[test]
fn templates_are_bound_by_arguments_and_by_bases() {
    check_beside_twins(
        r"
/** @template T @implements IteratorAggregate<int, T> */
class Bag implements IteratorAggregate {
    /** @return T */
    function first() {}
    /** @param Closure(T): void $visit */
    function each($visit) {}
}
/** @extends Bag<Job> */
class Jobs extends Bag {}
/**
 * @template T of object
 * @param class-string<T> $class
 * @phpstan-return T
 * @return object
 */
function make($class) {}
(new Jobs)->first()->run(); // => Bag.first, Job.run
(new Jobs)->each(fn ($job) => $job->run()); // => Bag.each, Job.run
foreach (new Jobs as $job) $job->run(); // => Job.run
make(Step::class)->run(); // => make, Step.run
make('unknown')->run(); // => make, ?run",
    );
}

#[test]
fn a_method_inherits_the_documented_types_of_the_one_that_it_overrides() {
    check_beside_twins(
        r"
interface Source { /** @param Job[] $jobs @return Step[] */ function steps(array $jobs): array; }
class Plan implements Source {
    function steps(array $all): array { $all[0]->run(); } // => Job.run
}
(new Plan)->steps([])[0]->run(); // => Plan.steps, Step.run",
    );
}

#[test]
fn instanceof_narrows() {
    check_beside_twins(
        r"
class Rush extends Job { function run() {} }
function work(Job|Step $either, Job $job, $any) {
    $any instanceof Job && $any->run(); // => Job.run
    $any->run(); // => ?run
    if ($any->next instanceof Step) $any->next->run(); // => Step.run
    if ($job instanceof Countable) $job->run(); // => Job.run
    if ($job instanceof Rush) { $job->run(); } else { $job->run(); } // => Rush.run, Job.run
    $job->run(); // => Job.run
    if ($either instanceof Job) return;
    $either->run(); // => Step.run
    if (!$any instanceof Step) throw new Exception;
    $any->run(); // => Step.run
}",
    );
}

#[test]
fn a_function_sees_only_the_variables_that_it_captures() {
    check_beside_twins(
        r"
$job = new Job;
function plain() { $job->run(); } // => ?run
function () { $job->run(); }; // => ?run
function () use ($job) { $job->run(); $job = new Step; }; // => Job.run
fn () => $job->run(); // => Job.run
$job->run(); // => Job.run",
    );
}

#[test]
fn values_go_through_loops_arrays_and_generators() {
    check_beside_twins(
        r"
function steps() { yield new Step; }
function work(Job ...$jobs) {
    $found = null;
    foreach ($jobs as $job) { if ($job) { $found = $job; break; } }
    $found->run(); // => Job.run
    for ($each = $found; $each; $each = new Step) $each->run(); // => Job.run
    foreach (steps() as $step) $step->run(); // => steps, Step.run
    array_map(fn ($job) => new Step, $jobs)[0]->run(); // => Step.run
    array_merge([], ...[$jobs])[0]->run(); // => Job.run
    [, $second] = [$found, new Step];
    $second->run(); // => Step.run
    (new PDO)->run();
}",
    );
}
