/** What the chart's tests need. */
import { join } from "node:path";
import { atLeast, program } from "./programs.js";
import { ask, emptyFolder, onPath, run } from "./shell.js";
import { conda } from "./sources.js";

export const helm = program(
  "helm",
  (path) => atLeast(ask(path, ["version", "--short"]), "3.14"),
  "The chart's tests need Helm 3.14 or later on the PATH (brew install helm, or sudo dnf install helm), or micromamba.",
  (prefix) => [conda(prefix, "kubernetes-helm")],
);

export const kubectl = program(
  "kubectl",
  (path) => atLeast(ask(path, ["version", "--client"]), "1.27"),
  "The cluster test needs kubectl on the PATH (brew install kubernetes-cli), or micromamba.",
  (prefix) => [conda(prefix, "kubernetes-client")],
);

const validatorVersion = "1.37.0";

/** It carries Kubernetes's schemas, and so needs neither a cluster nor the network. */
export const validator = program(
  "kubernetes-validate",
  (path) => atLeast(ask(path, ["--version"]), validatorVersion),
  `The chart's tests need Python with its venv module, or: pipx install kubernetes-validate==${validatorVersion}`,
  (prefix) => {
    const install = () =>
      run(join(prefix, "bin/python"), ["-m", "pip", "install", "--quiet", `kubernetes-validate==${validatorVersion}`]);
    const python = conda(prefix, "python=3.11");
    return [
      {
        name: "PyPI",
        available: () => onPath("python3").length > 0,
        install: () => run(onPath("python3")[0] ?? "", ["-m", "venv", emptyFolder(prefix)]).then(install),
      },
      { ...python, name: "PyPI, with conda-forge's Python", install: () => python.install().then(install) },
    ];
  },
);
