//! The language server's time from an edit to its diagnostics, beside the same shader's time in a batch.

use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::json;

use crate::measure;

const EDITS: usize = 20;
const ALLOWED_RATIO: f64 = 1.5;

pub fn run(hlslc: &str, source: &Path, flags: &[&str], scratch: &Path) -> Result<()> {
    let (source, output) = (source.canonicalize()?, scratch.join(measure::OUTPUT));
    let list = |copies: usize| -> Result<String> {
        let mut text = String::new();
        for copy in 0..copies {
            let words = measure::compilation(hlslc, flags, &source, &output.with_extension(copy.to_string()));
            text += &(shlex::try_join(words[1..].iter().map(String::as_str))? + "\n");
        }
        let path = scratch.join(format!("{copies}.txt"));
        std::fs::write(&path, text)?;
        Ok(path.display().to_string())
    };
    let (short, long) = (list(1)?, list(1 + EDITS)?);
    let batch = |list: &str| ["taskset", "-c", "0", hlslc, "--batch", list].map(String::from).to_vec();
    let costs = measure::best(&[batch(&short), batch(&long)], &output, 3)?;
    let (first, all) = costs[0].zip(costs[1]).context("the shader does not compile")?;
    let (batched, edited) = ((all.seconds - first.seconds) / EDITS as f64, edit(hlslc, &source, &short)?);
    println!("{:.2} ms from an edit to its diagnostics, {:.2} ms in a batch", edited * 1e3, batched * 1e3);
    ensure!(edited <= ALLOWED_RATIO * batched, "that is more than {ALLOWED_RATIO} times as long");
    Ok(())
}

/// The seconds that the median edit takes.
fn edit(hlslc: &str, source: &Path, list: &str) -> Result<f64> {
    let mut server =
        Command::new(hlslc).args(["lsp", list]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) =
        server.stdin.take().zip(server.stdout.take()).context("the server has no pipes")?;
    let mut output = BufReader::new(output);
    Message::from(Request::new(1.into(), "initialize".into(), json!({ "capabilities": {} })))
        .write(&mut input)?;
    Message::read(&mut output)?;
    // The server reads its list only now.
    Message::from(Notification::new("initialized".into(), json!({}))).write(&mut input)?;

    let (uri, mut text) = (format!("file://{}", source.display()), std::fs::read_to_string(source)?);
    let mut times = Vec::new();
    for _ in 0..=EDITS {
        text.push('\n');
        let params = json!({ "textDocument": { "uri": uri, "text": text } });
        let start = Instant::now();
        Message::from(Notification::new("textDocument/didOpen".into(), params)).write(&mut input)?;
        while !matches!(
            Message::read(&mut output)?.context("the server has ended")?,
            Message::Notification(notice) if notice.params["uri"] == uri
        ) {}
        times.push(start.elapsed().as_secs_f64());
    }
    drop(input);
    server.wait()?;
    times.sort_by(f64::total_cmp);
    Ok(times[EDITS / 2])
}
