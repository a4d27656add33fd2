//! The manual's examples, run against the command.
//!
//! A fenced `hlsl` block whose first line is `// NAME.hlsl` is a file of that name. A `console` block has commands,
//! each followed by text that it prints: in order, and with nothing left out except where the block has `…`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Project;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap().replace('\r', "")
}

/// The files of one of the repository's folders that end in `extension`.
fn files(folder: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(move |path| path.extension().is_some_and(|found| found == extension))
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn pages() -> impl Iterator<Item = PathBuf> {
    files(".", "md").chain(files("docs", "md"))
}

/// Runs the examples of one page, beside the files of `examples` and the lessons. Returns how many commands it has.
fn run_examples(page: &str) -> usize {
    let (mut project, mut commands) = (Project::new(""), 0);
    for (folder, prefix) in [("examples", "examples/"), ("docs/lessons", "")] {
        for path in files(folder, "hlsl") {
            project = project.with(&format!("{prefix}{}", name(&path)), read(&path));
        }
    }
    for block in page.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        let file = body.lines().next().and_then(|line| line.strip_prefix("// "));
        match (language, file.filter(|file| file.ends_with(".hlsl"))) {
            ("hlsl", Some(file)) => project = project.with(file, body),
            ("console", _) => {
                for session in body.split("$ hlslc ").skip(1) {
                    run_command(&project, session);
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    commands
}

/// `session` is a line of arguments, and then the text that the command must print.
fn run_command(project: &Project, session: &str) {
    let (arguments, shown) = session.split_once('\n').unwrap();
    let run = project.run_with_input(&arguments.replace('\'', ""), "");
    let printed = String::from_utf8(run.stdout).unwrap() + &run.stderr;
    assert!(run.status == 0 || !shown.is_empty(), "`{arguments}` fails:\n{printed}");
    let mut unread = printed.as_str();
    for excerpt in shown.split('…').map(|excerpt| excerpt.strip_prefix('\n').unwrap_or(excerpt)) {
        let rest = unread.split_once(excerpt).map(|(_, rest)| rest);
        unread = rest.unwrap_or_else(|| panic!("`{arguments}` does not print\n{excerpt}\nbut\n{printed}"));
    }
}

#[test]
fn listings_are_what_the_command_prints() {
    let commands: usize = pages().map(|page| run_examples(&read(page))).sum();
    assert!(commands > 15);
}

#[test]
fn shaders_are_shown_as_their_files_have_them() {
    let lessons = files("docs/lessons", "hlsl").map(|lesson| ("docs/resources.md", lesson));
    for (page, shader) in lessons.chain([("README.md", "examples/tint.hlsl".into())]) {
        let block = format!("```hlsl\n{}```", read(&shader));
        assert!(read(page).contains(&block), "{page} does not show {}", name(&shader));
    }
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let kept = heading
        .trim_start_matches('#')
        .trim()
        .chars()
        .filter(|&it| it.is_alphanumeric() || " -_".contains(it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn links_lead_to_files_and_headings() {
    for page in pages() {
        let text = read(&page);
        // Text between backquotes is code, and has no links.
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                || read(&target).lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{} links to {link}",
                name(&page)
            );
        }
    }
}
