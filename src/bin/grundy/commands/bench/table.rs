//! A report as tables, for a terminal or in Markdown.

use bytesize::ByteSize;
use grundy::internal::{Counted, TableStyle, render_table};
use grundy::throughput::{Measurement, Report, Sample};
use indicatif::HumanCount;

type Row = Vec<String>;

pub fn render(report: &Report, style: TableStyle) -> String {
    let table = |header: &str, rows: fn(&Measurement) -> Vec<Row>| {
        let header = header.split('|').map(String::from).collect();
        let named = |workload: &Measurement| {
            let name = if style == TableStyle::Markdown {
                markdown_text(&workload.name)
            } else {
                workload.name.clone()
            };
            rows(workload).into_iter().map(move |row| [vec![name.clone()], row].concat())
        };
        let rows: Vec<Row> =
            [header].into_iter().chain(report.workloads.iter().flat_map(named)).collect();
        (rows.len() > 1).then(|| render_table(&rows, style))
    };
    let Report { engine, simd, cores, .. } = report;
    let parts = [
        Some(format!(
            "grundy {engine}, SIMD level {simd}, {}. Medians, with the interquartile spread.\n",
            Counted(*cores as u64, "core")
        )),
        table("Workload|Threads|Time|Spread|Bytes/s|Cases/s|Speed-up|Peak memory", scaling),
        table("On one thread|Size|Cases|Read|Scan|Split|Solve|Write|Merely reading", stages),
        table("Projected speed-up|Serial share|16 cores|64 cores", projection),
        table("Against the other solver|Launches|Cases|Its time|Threads|Times faster|Spread", race),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn scaling(workload: &Measurement) -> Vec<Row> {
    let rows = workload.scaling.iter().map(|run| {
        vec![
            run.threads.to_string(),
            time(run.seconds.median),
            percent(run.seconds.spread),
            size(run.bytes_per_second as u64) + "/s",
            HumanCount(run.cases_per_second as u64).to_string(),
            format!("{:.2}", run.speed_up),
            run.peak_memory_bytes.map_or("-".into(), size),
        ]
    });
    rows.collect()
}

fn stages(workload: &Measurement) -> Vec<Row> {
    let stages = workload.stage_seconds;
    let times = [stages.read, stages.scan, stages.split, stages.solve, stages.write].map(time);
    let limit = size((workload.bytes as f64 / workload.read_seconds.median) as u64) + "/s";
    let amount = [size(workload.bytes), HumanCount(workload.cases).to_string()];
    vec![[&amount[..], &times, &[limit]].concat()]
}

fn projection(workload: &Measurement) -> Vec<Row> {
    let at_most = |cores| format!("at most {:.1}", workload.projected_speed_up(cores));
    vec![vec![percent(workload.serial_share), at_most(16), at_most(64)]]
}

fn race(workload: &Measurement) -> Vec<Row> {
    let Some(race) = &workload.against else { return Vec::new() };
    let rows = workload.scaling.iter().zip(&race.times_faster);
    let rows = rows.map(|(run, Sample { median, spread, .. })| {
        vec![
            HumanCount(race.launches as u64).to_string(),
            HumanCount(race.cases).to_string(),
            time(race.seconds.median),
            run.threads.to_string(),
            format!("{median:.1}"),
            percent(*spread),
        ]
    });
    rows.collect()
}

fn markdown_text(text: &str) -> String {
    let escape = |c: char| if r"\`*_[]<>|&~$".contains(c) { format!("\\{c}") } else { c.into() };
    text.chars().map(escape).collect()
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

fn size(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
