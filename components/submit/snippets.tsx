import { Snippet } from "../ui/snippet";

export function ManifestSnippet() {
  return <Snippet label="agent.toml">{'name = "my-agent"\ncommand = "node main.mjs"'}</Snippet>;
}

interface Command {
  agent?: string[];
  benchmark: string;
  flags?: string[];
}

export function SubmitCommand({ agent = ["./my-agent"], benchmark, flags = [] }: Command) {
  return (
    <Snippet label="Command line">
      {["assay submit", ...agent, "--benchmark", benchmark, ...flags].join(" ")}
    </Snippet>
  );
}
