// The functions of the standard library, and of the usual data libraries, that take a path.
import { posix } from 'node:path';
import { bounded, hasHole, hole, table, words } from '../partial-text.js';
import { joinPaths, parentOf, resolvePath, temporaryFile, temporaryRoot, workingRoot } from '../paths.js';
import type { Operation } from '../survey.js';
import { effect, type Call, type Handler } from './call.js';
import { readsVariable } from './processes.js';
import { combine, list, name, number, optionsOf, path, text, textOf, textsOf, unknown } from './values.js';
import type { Value } from './values.js';

const pathKeywords =
  words(`file path filename fname name fp filepath filepath_or_buffer path_or_buf path_or_buffer
  io excel_writer buf source where database uri top pathname f fid X src file_path filename_or_obj font`);

export const firstPath = (call: Call): Value | undefined => call.argument(0, ...pathKeywords);

/** The operations of a mode such as `r+b`, or of flags such as `os.O_WRONLY`. */
export function operationsOf(mode: Value | undefined): Operation[] {
  const spelling = textsOf(mode).join('').replace(/:.*/, '');
  if (/^r.?\+/.test(spelling)) return ['read', 'write'];
  return /[wax]/.test(spelling) ? ['write'] : ['read'];
}

const opens = effect((call) => {
  for (const operation of operationsOf(call.argument(1, 'mode'))) call.uses(operation, firstPath(call));
  if (operationsOf(call.argument(1, 'mode')).includes('write'))
    call.survey.remember(textOf(firstPath(call)), hole);
});

const does = (operation: Operation): Handler => effect((call) => call.uses(operation, firstPath(call)));

const transfers = (first: Operation): Handler =>
  effect((call) => {
    call.uses(first, call.argument(0, 'src', 'filename'));
    call.uses('write', call.argument(1, 'dst', 'extract_dir'));
  });

const ofPaths =
  (work: (pieces: string[], call: Call) => string, make = text): Handler =>
  (call) =>
    combine(call.args, (pieces) => make(work(pieces.map(textOf), call)));

const temporary =
  (result: Value | undefined): Handler =>
  (call) => {
    const directory = call.keywords.get('dir');
    call.uses('write', directory ?? text(temporaryFile));
    return result;
  };

const lists: Handler = (call) => {
  call.uses('read', firstPath(call) ?? text('.'));
  return unknown;
};

function globs(call: Call): Value {
  const pattern = combine([call.keywords.get('root_dir') ?? text(''), firstPath(call) ?? unknown], (pieces) =>
    text(joinPaths(pieces.map(textOf))),
  );
  call.uses('read', pattern);
  return list([pattern]);
}

function opensDescriptor(call: Call): void {
  const writes = /O_(WRONLY|RDWR|CREAT|TRUNC|APPEND)/.test(call.node.text.slice(0, 500));
  call.uses(writes ? 'write' : 'read', firstPath(call));
}

function opensDatabase(call: Call): void {
  for (const database of optionsOf(firstPath(call) ?? text(':memory:'))) {
    const spelling = textOf(database).replace(/^file:(?!\/)/, '');
    if (spelling.startsWith(':memory:')) continue;
    call.uses(/[?&]mode=ro/.test(spelling) ? 'read' : 'write', text(spelling.replace(/\?.*/s, '')));
  }
}

function withVariables(template: string, call: Call): string {
  return bounded(template).replace(/\$\{?(\w+)\}?/g, (_, variable: string) =>
    textOf(readsVariable(call.with([text(variable)]))),
  );
}

const inModule = (module: string, names: string): string =>
  words(names)
    .map((each) => `${module}.${each}`)
    .join(' ');

export const fileFunctions = table<Handler>([
  [
    `builtins.open io.open io.FileIO io.open_code codecs.open gzip.open gzip.GzipFile bz2.open bz2.BZ2File lzma.open
    lzma.LZMAFile zipfile.ZipFile tarfile.open tarfile.TarFile wave.open tokenize.open h5py.File netCDF4.Dataset
    aiofiles.open pandas.io.common.get_handle`,
    opens,
  ],
  ['os.open', effect(opensDescriptor)],
  ['sys.path.insert', effect((call) => call.uses('read', call.args[1]))],
  ['sqlite3.connect duckdb.connect shelve.open dbm.open pandas.HDFStore', effect(opensDatabase)],
  [
    `${inModule('os', 'stat lstat readlink access getxattr listxattr')}
    ${inModule('os.path', 'exists lexists isfile isdir islink getsize getmtime getctime getatime')}
    fileinput.input fileinput.FileInput linecache.getline linecache.getlines filecmp.cmp zipfile.is_zipfile
    zipfile.Path tarfile.is_tarfile configparser.ConfigParser().read configparser.RawConfigParser().read
    zipfile.ZipFile().write tarfile.open().add xml.etree.ElementTree.parse xml.etree.ElementTree.iterparse
    xml.dom.minidom.parse xml.sax.parse lxml.etree.parse lxml.html.parse pandas.ExcelFile numpy.memmap
    pyarrow.parquet.ParquetFile pyarrow.memory_map pyarrow.dataset.dataset PIL.ImageFont.truetype pypdf.PdfReader
    PyPDF2.PdfReader docx.Document pptx.Presentation jinja2.FileSystemLoader dotenv.load_dotenv
    numpy.DataSource().open numpy.lib.npyio.DataSource().open sys.path.append site.addsitedir`,
    does('read'),
  ],
  ['os.listdir os.scandir os.walk os.fwalk', lists],
  ['glob.glob glob.iglob', globs],
  [
    `${inModule('os', 'chmod chown lchown truncate utime setxattr')} shutil.chown logging.FileHandler
    ${inModule('logging.handlers', 'RotatingFileHandler TimedRotatingFileHandler WatchedFileHandler')}
    pandas.ExcelWriter xlsxwriter.Workbook matplotlib.backends.backend_pdf.PdfPages reportlab.pdfgen.canvas.Canvas
    reportlab.platypus.SimpleDocTemplate`,
    does('write'),
  ],
  ['os.mkdir os.makedirs os.mkfifo os.mknod', does('create')],
  ['os.remove os.unlink os.rmdir os.removedirs shutil.rmtree', does('delete')],
  [
    `${inModule('shutil', 'copy copy2 copyfile copytree copymode copystat unpack_archive')} os.link os.symlink`,
    transfers('read'),
  ],
  ['shutil.move os.rename os.renames os.replace', transfers('delete')],
  [
    'shutil.make_archive',
    effect((call) => {
      call.uses('write', call.argument(0, 'base_name'));
      call.uses('read', call.argument(2, 'root_dir'));
    }),
  ],
  [
    'zipfile.ZipFile().extract tarfile.open().extract',
    effect((call) => call.uses('write', call.argument(1, 'path'))),
  ],
  [
    'joblib.dump torch.save pyarrow.parquet.write_table pyarrow.feather.write_feather pyarrow.csv.write_csv plotly.io.write_image plotly.io.write_html',
    effect((call) => call.uses('write', call.argument(1, ...pathKeywords))),
  ],
  ['logging.basicConfig', effect((call) => call.uses('write', call.keywords.get('filename')))],
  [
    'os.chdir contextlib.chdir',
    effect((call) => call.survey.changeDirectory(call.node, textOf(firstPath(call)))),
  ],

  ['tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory', temporary(text(temporaryFile))],
  ['tempfile.mkstemp', temporary(list([number(3), text(temporaryFile)]))],
  [
    'tempfile.NamedTemporaryFile tempfile.TemporaryFile tempfile.SpooledTemporaryFile',
    temporary(name('tempfile.file()')),
  ],
  ['tempfile.gettempdir', () => text(temporaryRoot)],
  ['os.getcwd', (call) => text(call.survey.directory)],
  ['pathlib.Path.cwd', (call) => path(call.survey.directory)],
  ['pathlib.Path.home', () => path('~')],
  // The one number that, under /proc, names no other process.
  ['os.getpid', () => text('self')],
  [
    inModule('pathlib', 'Path PosixPath PurePath PurePosixPath'),
    ofPaths((pieces) => joinPaths(pieces) || '.', path),
  ],
  ['os.path.join', ofPaths(joinPaths)],
  [
    'os.path.abspath os.path.realpath',
    ofPaths(([first = hole], call) => resolvePath(call.survey.directory, first)),
  ],
  ['os.path.normpath os.path.expanduser os.path.normcase', ofPaths(([first = hole]) => first)],
  ['os.path.expandvars', ofPaths(([first = hole], call) => withVariables(first, call))],
  ['os.path.dirname', ofPaths(([first = hole]) => parentOf(first))],
  ['os.path.basename', ofPaths(([first = hole]) => nameOf(first))],
]);

/** The last segment of a path. Where that is not known, it is at least known to be relative. */
export const nameOf = (full: string): string =>
  hasHole(full) || full === workingRoot ? `./${hole}` : posix.basename(full);
