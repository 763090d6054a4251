//! A report as a bar chart: a group for each workload, and a bar for each count of threads.

use console::measure_text_width;
use grundy::error::Counted;
use grundy::throughput::{Measurement, Report};
use svg::Document;
use svg::node::element::{Rectangle, Text};

const MARGIN: f64 = 20.0;
const LINE: f64 = 18.0;
const LONGEST_BAR: f64 = 440.0;
/// Room for the figure after a bar.
const FIGURE: f64 = 150.0;
/// About how wide a character is.
const CHARACTER: f64 = 7.5;

pub fn draw(report: &Report) -> String {
    let is_race = report.workloads.iter().all(|workload| workload.against.is_some());
    let (title, unit) = match is_race {
        true => ("Times faster than the other solver, whole process against whole process", "×"),
        false => ("Throughput", " GB/s"),
    };
    let values = |workload: &Measurement| -> Vec<f64> {
        match &workload.against {
            Some(race) if is_race => race.times_faster.iter().map(|ratio| ratio.median).collect(),
            _ => workload.scaling.iter().map(|run| run.bytes_per_second / 1e9).collect(),
        }
    };
    let largest = report.workloads.iter().flat_map(values).fold(f64::MIN_POSITIVE, f64::max);
    let widest = report.workloads.iter().map(|workload| measure_text_width(&workload.name)).max();
    let left = 1.5 * MARGIN + CHARACTER * widest.unwrap_or(0) as f64;
    let text = |x: f64, y: f64, text: &str| Text::new(text).set("x", x).set("y", y + 0.7 * LINE);

    let mut picture = Document::new()
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"))
        .add(
            text(MARGIN, MARGIN, &format!("{title} ({})", report.simd)).set("font-weight", "bold"),
        );
    let mut y = MARGIN + 2.0 * LINE;
    for workload in &report.workloads {
        let bars = workload.scaling.len() as f64;
        let name = text(left - MARGIN / 2.0, y + (bars - 1.0) * LINE / 2.0, &workload.name);
        picture = picture.add(name.set("text-anchor", "end"));
        for ((rank, run), value) in (1..).zip(&workload.scaling).zip(values(workload)) {
            let width = (LONGEST_BAR * value / largest).round();
            let bar = Rectangle::new().set("x", left).set("y", y).set("width", width);
            let bar = bar.set("height", LINE - 2.0).set("fill", "#2563eb");
            let figure = format!("{value:.1}{unit}, {}", Counted(run.threads as u64, "thread"));
            picture = picture.add(bar.set("fill-opacity", f64::from(rank) / bars));
            picture = picture.add(text(left + width + 6.0, y, &figure));
            y += LINE;
        }
        y += LINE / 2.0;
    }
    let (width, height) = (left + LONGEST_BAR + FIGURE, y + MARGIN / 2.0);
    let picture =
        picture.set("width", width).set("height", height).set("viewBox", (0, 0, width, height));
    format!(
        "{}\n",
        picture.set("font-family", "sans-serif").set("font-size", 13).set("fill", "#1f2937")
    )
}
