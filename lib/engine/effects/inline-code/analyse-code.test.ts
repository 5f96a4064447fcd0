import { describe, expect, test } from "vitest";
import { effectsOf, listed, summaries } from "../testing/summarise";

const SOURCES = {
  python3: {
    "shutil.rmtree(os.path.join(os.environ['HOME'], 'a'))": "delete -r ~/a",
    "shutil.rmtree(os.path.expanduser('~/a'))": "delete -r ~/a",
    "shutil.rmtree(f'/srv/{name}')": "unresolved",
    "os.chdir('/srv')\nshutil.rmtree('a')": "delete -r /srv/a",
    "os.remove(path)": "",
    "[os.remove(f) for f in glob.glob('/srv/*.log')]": "delete /srv/*.log",
    "for f in glob.glob('/srv/*.csv'): os.remove(f)": "delete /srv/*.csv",
    "for f in os.listdir('/srv'):\n  os.remove(os.path.join('/srv', f))": "delete /srv/*",
    "with tempfile.TemporaryDirectory() as d: shutil.rmtree(d)": "delete -r /tmp/tmp.XXXXXXXXXX",
    "User.objects.all().delete()": "database.destroy",
    "User.objects.all().count(); print(os.environ['PATH'])": "",
    "print(dict(os.environ))": "secret.read:environment variables",
    "os.kill(1234, 9)": "process.kill",
    "names.remove('a'); run('rm a')": "",
    "from os import remove\nremove('a')": "delete a",
    "from subprocess import run\nrun(['git', 'push'])\napp.run('rm a')": "git.push",
    "os.system('rm -r ' + folder)": "unresolved",
    "shutil.move('a', '/tmp/b')": "delete a, write /tmp/b",
    "with open('a', mode='a') as f: pass": "write a",
    "'''\nshutil.rmtree('a')\n'''": "",
    "def rmtree(path): pass": "",
    "requests.post('https://example.com', data=a)": "POST example.com +data",
    "cursor.execute('drop table a')": "database.destroy",
    "db = sqlite3.connect(':memory:'); db.execute('drop table a')": "",
  },
  node: {
    "await fs.promises.rm(path.join(os.tmpdir(), 'a'), { recursive: true })": "delete -r /tmp/a",
    "fs.rmSync(`${root}/a`, { recursive: true })": "unresolved",
    "const file = process.env.HOME + '/.zshrc'\nfs.appendFileSync(file, 'a')": "write ~/.zshrc",
    "require('child_process').exec('rm a')": "delete a",
    "await prisma.user.deleteMany({})": "database.destroy",
    "await prisma.user.deleteMany({ where: { id } })": "",
    "sequelize.sync({ force: true })": "database.destroy",
    "const { spawn } = require('node:child_process'); spawn('rm', ['a'])": "delete a",
    "/a/.exec('rm a') // fs.unlinkSync('b')": "",
    "fetch('https://example.com', { method: 'DELETE' })": "POST example.com +data",
  },
  ruby: { "`rm a`": "delete a", "File.delete 'a'": "delete a" },
  perl: { 'system("rm -r $dir")': "unresolved" },
};

describe.each(Object.entries(SOURCES))("%s", (interpreter, sources) => {
  test.each(Object.entries(sources))("%j", (source, expected) => {
    const effects = effectsOf(`${interpreter} <<'END'\n${source}\nEND`);
    expect(summaries(effects)).toEqual(listed(`opaque, ${expected}`));
  });
});
