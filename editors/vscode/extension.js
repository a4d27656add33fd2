// Starts `hlslc lsp` for HLSL files.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("hlslc");
  const server = { command: settings.get("path"), args: ["lsp", settings.get("list")].filter(Boolean) };
  client = new LanguageClient("hlslc", server, { documentSelector: [{ language: "hlsl" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
