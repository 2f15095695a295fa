/** Coverage as Cobertura XML, which GitLab shows in a merge request. */
import path from 'node:path';
import { branchesOn, countedFiles, type FileCoverage, type Ratio, totalsOf } from '../coverage/coverage.ts';
import { type Markup, markup } from './html/markup.ts';
import type { Report } from './report.ts';

const rate = ({ reached, total }: Ratio): number => (total === 0 ? 0 : Math.floor((1e4 * reached) / total) / 1e4);

function rates(files: readonly FileCoverage[]): Markup {
  const { lines, branches } = totalsOf(files);
  // Having no branch, it has missed none.
  const branchRate = branches.total === 0 && lines.total > 0 ? 1 : rate(branches);
  return markup`line-rate="${rate(lines)}" branch-rate="${branchRate}" complexity="0"`;
}

function lineElement(file: FileCoverage, line: number, hits: number): Markup {
  const { reached, total } = branchesOn(file, line);
  const conditions =
    total > 0 && markup` condition-coverage="${Math.floor((100 * reached) / total)}% (${reached}/${total})"`;
  return markup`            <line number="${line}" hits="${hits}" branch="${String(total > 0)}"${conditions}/>\n`;
}

function classElement(file: FileCoverage): Markup {
  return markup`        <class name="${path.posix.basename(file.path, '.sol')}" filename="${file.path}" ${rates([file])}>
          <methods/>
          <lines>
${file.lines.map(({ line, hits }) => lineElement(file, line, hits))}          </lines>
        </class>\n`;
}

function packageElement(folder: string, files: readonly FileCoverage[]): Markup {
  return markup`    <package name="${folder.replaceAll('/', '.')}" ${rates(files)}>
      <classes>
${files.map(classElement)}      </classes>
    </package>\n`;
}

/** It has no packages if the report has no coverage. */
export function formatCobertura({ coverage, version, date }: Report): string {
  const files = countedFiles(coverage);
  const { lines, branches } = totalsOf(files);
  const folderOf = (file: FileCoverage): string => path.posix.dirname(file.path);
  const packages = Array.from(new Set(files.map(folderOf)), (folder) =>
    packageElement(
      folder,
      files.filter((file) => folderOf(file) === folder),
    ),
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<coverage ${rates(files)} lines-covered="${lines.reached}" lines-valid="${lines.total}" branches-covered="${branches.reached}" branches-valid="${branches.total}" version="lockstep ${version}" timestamp="${Date.parse(date)}">
  <sources>
    <source>.</source>
  </sources>
  <packages>
${packages}  </packages>
</coverage>
`.source;
}
