//! The fast methods at every level of vector instructions, on both sides of each size at which they
//! change their route. A process keeps to one level, so these tests go through the binary.

mod common;

use std::collections::VecDeque;

use grundy::game::{Game, RawRules, Rng};
use grundy::games::forest::ForestGame;
use grundy::games::sharti::ShartiGame;
use grundy::internal::SimdLevel;
use grundy::internal::testing::{Analysis, RawSearch, with_solver};
use grundy::{Board, Forest, Method};

/// Checks that `solve` with these flags prints the `expected` lines at every level.
fn check_output(game: &dyn Game, cases: &[Vec<u32>], flags: &str, expected: &[String]) {
    let spec = game.spec();
    let mut text = format!("{}\n", cases.len());
    for case in cases {
        let (header, items) = case.split_at(spec.header.len());
        for line in [header].into_iter().chain(items.chunks(spec.item.len())) {
            line.iter().for_each(|number| text.extend([&number.to_string(), " "]));
            text.push('\n');
        }
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cases.in"), text).unwrap();
    for level in SimdLevel::available() {
        let args = format!("solve cases.in --game {} --simd {level} {flags}", spec.name);
        let output = common::run(folder.path(), &args).expect(0);
        assert_eq!(output.lines().count(), expected.len());
        for ((line, expected), case) in output.lines().zip(expected).zip(cases) {
            assert_eq!(line, expected, "{level}: {:?}", &case[..case.len().min(200)]);
        }
    }
}

fn check_against_editorial(game: &'static dyn Game, cases: &[Vec<u32>]) {
    let value = |case: &Vec<u32>| with_solver(game, |solver| solver.solve(case, Method::Editorial));
    let values: Vec<_> = cases.iter().map(|case| value(case).unwrap().to_string()).collect();
    check_output(game, cases, "--format values", &values);
}

fn check_against_raw_rules(game: &'static dyn Game, cases: &[Vec<u32>]) {
    let mut search = RawSearch::default();
    let value = |case: &Vec<u32>| search.value(&game.raw_game(case).unwrap()).to_string();
    let values: Vec<_> = cases.iter().map(value).collect();
    check_output(game, cases, "--format values", &values);
}

/// A forest of exactly this many trees, with shuffled labels. Each vertex hangs from one of the
/// `reach` before it in its tree, so 1 gives paths. A `reach` of 0 gives stars.
fn forest(vertices: u32, trees: u32, reach: u32, rng: &mut Rng) -> Vec<u32> {
    let mut starts_tree: Vec<_> = (0..vertices).map(|at| at < trees).collect();
    rng.shuffle(&mut starts_tree[1..]);
    let mut labels: Vec<_> = (1..=vertices).collect();
    rng.shuffle(&mut labels);
    let (mut edges, mut start) = (Vec::new(), 0);
    for at in 0..vertices {
        if starts_tree[at as usize] {
            start = at;
        } else {
            let parent =
                if reach == 0 { start } else { at - rng.between(1, reach.min(at - start)) };
            edges.push([parent, at].map(|end| labels[end as usize]));
        }
    }
    rng.shuffle(&mut edges);
    Forest { vertices, edges: &edges }.to_case()
}

const REACHES: [u32; 4] = [0, 1, 4, u32::MAX];

fn small_forests(count: u32, max_vertices: u32, rng: &mut Rng) -> Vec<Vec<u32>> {
    let one = |_| {
        let vertices = rng.between(1, max_vertices);
        forest(vertices, rng.magnitude(1, vertices), rng.pick(&REACHES), rng)
    };
    (0..count).map(one).collect()
}

/// A board whose rectangles' sides lie on exactly this many borders. None has a large area, so that
/// few are dropped for lying inside another. Some are tall and some wide, so it is not cut into bands.
fn board(rectangles: u32, borders: u32, rng: &mut Rng) -> Vec<u32> {
    let side = u32::MAX >> rng.below(4);
    let gap = side / borders;
    let columns: Vec<_> = (0..borders).map(|at| at * gap + rng.below(gap)).collect();
    let rectangle = |index: u32| {
        let (left, right) = if 2 * index < borders {
            let left = (2 * index).min(borders - 2);
            (left, left + 1)
        } else {
            let width = rng.magnitude(1, borders - 1);
            let left = rng.below(borders - width);
            (left, left + width)
        };
        let height = rng.between(1, side / (1 + right - left));
        let top = rng.below(side - height);
        [top + 1, columns[left as usize] + 1, top + height, columns[right as usize]]
    };
    let rectangles: Vec<_> = (0..rectangles).map(rectangle).collect();
    Board { side, longest_move: side, rectangles: &rectangles }.to_case()
}

#[test]
fn small_forests_follow_the_raw_rules_in_groups_joined_and_alone() {
    let mut rng = Rng::new(1, 0);
    let mut cases = small_forests(1500, 10, &mut rng);
    // These come in runs that are mostly too short for a group, so they are joined, or alone.
    for run in 0..200 {
        cases.extend(small_forests(run % 17, 12, &mut rng));
        cases.push(vec![1001, 0]);
    }
    let (separator, mut search) = (vec![1001, 0], RawSearch::default());
    let value = |case: &Vec<u32>| match *case == separator {
        true => "1".to_owned(),
        false => search.value(&ForestGame.raw_game(case).unwrap()).to_string(),
    };
    let values: Vec<_> = cases.iter().map(value).collect();
    check_output(&ForestGame, &cases, "--format values", &values);
}

#[test]
fn forests_agree_with_the_editorial_method_around_each_size() {
    let (mut rng, mut cases) = (Rng::new(2, 0), Vec::new());
    // The limits of a group, of a joined case, of a degree and of a narrow node.
    for vertices in [32, 63, 64, 1024, 1025, 8192, 17_000, 131_070, 131_071] {
        let copies = if vertices < 2000 { 20 } else { 1 };
        // The last four are on each side of two mean sizes of a tree: that at which values are
        // passed without a branch, and that at which there is a second peeling.
        for trees in [1, 2, vertices / 70 + 1, vertices / 50 + 1, vertices / 16, vertices / 16 + 1]
        {
            for reach in REACHES {
                cases.extend((0..copies).map(|_| forest(vertices, trees, reach, &mut rng)));
            }
        }
    }
    // Each side of the count of edges at which the vertices are renumbered.
    cases.extend((930..940).map(|edges| forest(4000, 4000 - edges, 4, &mut rng)));
    check_against_editorial(&ForestGame, &cases);
}

#[test]
fn a_forest_that_is_too_large_for_the_cache_is_the_same_on_any_threads() {
    let mut rng = Rng::new(6, 0);
    // A case gets the other threads only if no other case is waiting.
    for (trees, reach) in [(1, 1), (1, 4), (3, 1), (9000, u32::MAX), (20_000, 4)] {
        let case = [forest(250_001, trees, reach, &mut rng)];
        let value = Forest::from_case(&case[0]).grundy(Method::Editorial).unwrap();
        for flags in ["--format values -j 1", "--format values -j 3"] {
            check_output(&ForestGame, &case, flags, &[value.to_string()]);
        }
    }
}

#[test]
fn a_large_forest_is_refused_for_any_bad_edge() {
    let vertices = 140_000;
    for trees in [1, 2, 20_000] {
        let sound = forest(vertices, trees, 1, &mut Rng::new(7, 0));
        let [.., a, b, _, _] = sound[..] else { unreachable!() };
        // The multiples of 256 are where the walks along long paths start.
        for edge in [[0, 5], [5, vertices + 1], [u32::MAX, 5], [1, 1], [256, 256], [b, a]] {
            let case = [&sound[..sound.len() - 2], &edge].concat();
            let [fast, editorial] =
                [Method::Fast, Method::Editorial].map(|it| Forest::from_case(&case).grundy(it));
            assert!(fast.is_err() && fast == editorial, "{edge:?}");
        }
    }
    // This is one long cycle, and a short path that holds up the queue of leaves.
    let label = |at: u32| 4 + at * 7919 % (vertices - 3);
    let cycle = (0..vertices - 3).map(|at| [label(at), label(at + 1)]);
    let edges: Vec<_> = cycle.chain([[1, 2], [2, 3]]).collect();
    for vertices in [vertices, vertices + 1] {
        assert!(Forest { vertices, edges: &edges }.grundy(Method::Fast).is_err());
    }
}

/// The move that is listed first: the smallest root with an edge that wins, or else the winning
/// vertex that a queue of leaves takes last, or else the smallest isolated vertex.
fn first_winning_move(forest: Forest<'_>) -> Option<u32> {
    let mut analysis = Analysis::default();
    analysis.analyse(forest).unwrap();
    let vertices = analysis.vertices();
    let mut children = vec![0; vertices.len()];
    vertices.iter().flat_map(|vertex| vertex.parent).for_each(|at| children[at as usize] += 1);
    let mut by_label: Vec<_> = (0..vertices.len()).collect();
    by_label.sort_by_key(|&at| vertices[at].label);
    let mut queue: VecDeque<_> = by_label.iter().copied().filter(|&at| children[at] == 0).collect();
    let mut taken = Vec::new();
    while let Some(at) = queue.pop_front() {
        let Some(parent) = vertices[at].parent else { continue };
        taken.push(at);
        children[parent as usize] -= 1;
        queue.extend(Some(parent as usize).filter(|&parent| children[parent] == 0));
    }
    let roots = by_label.into_iter().filter(|&at| vertices[at].parent.is_none());
    let listed = roots.chain(taken.into_iter().rev()).map(|at| vertices[at]);
    let with_edge = listed.filter(|vertex| !vertex.value_after.is_win()).map(|it| it.label);
    with_edge.chain(analysis.winning_moves()).next()
}

#[test]
fn a_forest_gets_the_same_move_in_a_group_as_alone() {
    let mut rng = Rng::new(3, 0);
    let sizes = [(3000, 8), (3000, 63), (1000, 66), (100, 2000)];
    let cases = sizes.map(|(count, vertices)| small_forests(count, vertices, &mut rng)).concat();
    let line = |case: &Vec<u32>| match first_winning_move(Forest::from_case(case)) {
        Some(vertex) => format!("Alice vertex={vertex}"),
        None => "Bob".to_owned(),
    };
    check_output(&ForestGame, &cases, "--moves", &cases.iter().map(line).collect::<Vec<_>>());
}

#[test]
fn small_boards_follow_the_raw_rules_with_the_sweep_and_without() {
    let mut rng = Rng::new(4, 0);
    let one = |index: usize| {
        let cell = |_| [rng.between(1, 4), rng.between(1, 4)];
        let cells = (0..[3, 32, 33, 34, 40][index % 5]).map(cell);
        let rectangles: Vec<_> = cells.map(|[a, b]| [a, b, a, b]).collect();
        Board { side: 4, longest_move: rng.between(1, 4), rectangles: &rectangles }.to_case()
    };
    check_against_raw_rules(&ShartiGame, &(0..300).map(one).collect::<Vec<_>>());
}

#[test]
fn a_board_is_refused_exactly_where_a_coordinate_is_out_of_bounds() {
    // Each coordinate has one bound below 2^31 and one above, so a signed comparison would fail.
    let (low, high, side) = (5, 3_000_000_000, 3_000_000_001);
    let bounds = [(1, high), (1, high), (low, side), (low, side)];
    for (at, (min, max)) in bounds.into_iter().enumerate() {
        for (coordinate, status) in [(min - 1, 2), (min, 0), (max, 0), (max + 1, 2), (u32::MAX, 2)]
        {
            let mut rectangle = [low, low, high, high];
            rectangle[at] = coordinate;
            let [a, b, c, d] = rectangle;
            let text = format!("{side} 3 9\n1 1 2 2\n{a} {b} {c} {d}\n3 3 4 4\n");
            let folder = common::folder([("x.in", text)]);
            for level in SimdLevel::available() {
                let run = common::run(folder.path(), &format!("solve x.in --simd {level}"));
                assert_eq!(run.status, Some(status), "{level}: {rectangle:?}: {run:?}");
                assert_eq!(run.stderr.contains("line 3"), status != 0, "{run:?}");
            }
        }
    }
}

#[test]
fn boards_agree_with_the_editorial_method_around_each_size() {
    let (mut rng, mut cases) = (Rng::new(5, 0), Vec::new());
    // The limits of the method without a tree, and of one batch at the root.
    for rectangles in [32, 33, 63, 64, 65] {
        for borders in [2, 16, 17, 32, 33] {
            cases.extend((0..5).map(|_| board(rectangles, borders, &mut rng)));
        }
    }
    // Each height of the root.
    for borders in [512, 513, 8192, 8193, 131_072, 131_073] {
        cases.push(board(borders, borders, &mut rng));
    }
    // The limit of a sort in two passes.
    cases.extend([65_536, 65_537].map(|rectangles| board(rectangles, 100_000, &mut rng)));
    check_against_editorial(&ShartiGame, &cases);
}

/// Small rectangles in one cluster at each of several `scales`, the smaller ones inside the larger.
fn scattered_board(rectangles: u32, scales: u32, rng: &mut Rng) -> Vec<u32> {
    let side = u32::MAX >> rng.below(2);
    let density = rng.pick(&[1, 2, 16]);
    let rectangle = |index: u32| {
        let extent = side >> (5 * (index % scales));
        let longest = extent / (density * rectangles.isqrt());
        let [[a, c], [b, d]] = [(); 2].map(|()| {
            let last = side - rng.below(extent - longest);
            [last - rng.between(0, longest), last]
        });
        [a, b, c, d]
    };
    let rectangles: Vec<_> = (0..rectangles).map(rectangle).collect();
    Board { side, longest_move: side, rectangles: &rectangles }.to_case()
}

#[test]
fn boards_that_are_cut_into_bands_agree_with_the_editorial_method() {
    let (mut rng, mut cases) = (Rng::new(8, 0), Vec::new());
    // The limits of the method without a tree, of a batch, and of the bands of one cut.
    for rectangles in [32, 33, 34, 255, 256, 257, 1000, 1100, 20_000] {
        // With many scales, the cuts run out.
        for scales in 1..=6 {
            cases.extend((0..3).map(|_| scattered_board(rectangles, scales, &mut rng)));
        }
    }
    check_against_editorial(&ShartiGame, &cases);
}

#[test]
fn a_large_board_is_the_same_on_any_threads() {
    let mut rng = Rng::new(9, 0);
    // These are on each side of the size that is shared among threads.
    let cut = [131_071, 131_072].map(|rectangles| scattered_board(rectangles, 1, &mut rng));
    let swept = [131_071, 131_072].map(|rectangles| board(rectangles, 200_000, &mut rng));
    // These are on each side of the next height of the root.
    let tall = [2_097_152, 2_097_153].map(|borders| board(1_100_000, borders, &mut rng));
    for case in cut.into_iter().chain(swept).chain(tall) {
        let value = Board::from_case(&case).grundy(Method::Editorial).unwrap();
        check_output(&ShartiGame, &[case], "--format values -j 3", &[value.to_string()]);
    }
}
