// The data libraries are too many to list by function. They name their readers and writers alike.
import { hole } from '../partial-text.js';
import type { Call } from './call.js';
import { firstPath } from './files.js';
import { optionsOf, textOf, type Single } from './values.js';

const readers =
  /^(read_|scan_|load_workbook$|open_(\w*dataset|dataarray|workbook)$|(load|loadtxt|loadmat|genfromtxt|fromfile|fromregex|imread|mmread|open|read)$)/;
const writers =
  /^(save(z|z_compressed|txt|mat|fig)?|imsave|imwrite|mimsave|mmwrite|write|write_\w+|output_file)$/;
const notPaths = /^read_(sql|gbq|clipboard)|^write_(pandas|text)$/;

export function callLibraryFunction(last: string, call: Call): void {
  if (/^(fetch_\w+|download|get_rdataset|get_file)$/.test(last)) call.survey.host(call.node, hole);
  if (last === 'load_dataset')
    call.survey.unresolved(call.node, 'This downloads a data set, unless it is cached.');
  if (notPaths.test(last)) return;
  const given = firstPath(call);
  // `read_json` and `read_html` also take the document itself.
  if (given?.kind === 'text' && /^\s*[<[{]|\n/.test(given.text)) return;
  if (readers.test(last)) call.uses('read', given);
  else if (writers.test(last)) call.uses('write', given);
}

const writingMethods =
  /^(to_(csv|excel|json|parquet|pickle|feather|hdf|html|latex|markdown|stata|orc|xml|netcdf|zarr|file)|(write|sink)_(csv|parquet|json|ndjson|ipc|excel|html|image)|savefig|tofile|extractall|print_figure|save_model)$/;

/** A method of an object of unknown type, whose name says that it takes a path. */
export function callFileMethod(method: string, call: Call): void {
  const given = firstPath(call);
  const isText = (option: Single): boolean => option.kind === 'text';
  // `Series.str.extractall` takes a pattern, which always has a group.
  if (method === 'extractall' && textOf(given).includes('(')) return;
  if (writingMethods.test(method)) call.uses('write', given);
  else if (method === 'save' && given && optionsOf(given).some(isText)) call.uses('write', given);
}
