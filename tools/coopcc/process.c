/*
 * Once there is something to clean up, the signals that end a program are blocked and taken with sigwait. So no code
 * runs in a handler. Each child leads a process group, so that a signal reaches its own children too.
 */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static bool verbose;
static char *folder;
static sigset_t watched, original_mask;

static pid_t *children; /* of the running jobs; 0 once ended */
static size_t child_count;

void show_commands(void) { verbose = true; }

static void pause_briefly(void) { nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL); }

static void stop_children(void)
{
    for (size_t i = 0; i < child_count; i++) {
        if (children[i]) kill(-children[i], SIGTERM); /* lets a compiler remove its half-written output */
    }
    for (size_t i = 0; i < child_count; i++) {
        if (!children[i]) continue;
        for (int tries = 0; tries < 100 && waitpid(children[i], NULL, WNOHANG) == 0; tries++) pause_briefly();
        kill(-children[i], SIGKILL);
    }
    child_count = 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

static void clean_up(void)
{
    stop_children();
    for (int tries = 0; tries < 50 && exists(folder); tries++) {
        if (tries) pause_briefly(); /* a dying grandchild has just added a file */
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

static void block_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    sigemptyset(&watched);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&watched, endings[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&watched, SIGCHLD);
    sigprocmask(SIG_BLOCK, &watched, &original_mask);
}

static bool is_plain_path(const char *path)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/._-+";
    return path[0] == '/' && !path[strspn(path, plain)];
}

static void prepare(void)
{
    if (folder) return;
    block_signals();
    const char *preferred = getenv("TMPDIR");
    if (preferred && is_plain_path(preferred)) folder = mkdtemp(format("%s/coopcc-XXXXXX", preferred));
    if (!folder) folder = mkdtemp(format("/tmp/coopcc-XXXXXX"));
    if (!folder) fail("cannot make a temporary folder in /tmp: %s; set TMPDIR to a plain path", strerror(errno));
    atexit(clean_up);
    setenv("TMPDIR", folder, 1); /* the compilers' own temporary files go with ours */
}

const char *temporary(const char *name)
{
    static int made;
    prepare();
    return format("%s/%d-%s", folder, made++, name);
}

/* Compilers may tidy a path before they print it, so only the folder's random name is compared. */
bool is_temporary(const char *path) { return folder && strstr(path, format("/%s/", base_name(folder))); }

static void announce(list command)
{
    setenv(INSIDE_COOPCC, "1", 1);
    for (size_t i = 0; verbose && i < command.count; i++) {
        fprintf(stderr, "%s%c", command.items[i], i + 1 < command.count ? ' ' : '\n');
    }
}

static pid_t start(const job *task)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    sigset_t mask = original_mask;
    sigaddset(&mask, SIGTTOU); /* or a terminal might stop it for printing from the background */
    posix_spawnattr_setsigmask(&attributes, &mask);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (task->log) {
        posix_spawn_file_actions_addopen(&files, STDERR_FILENO, task->log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        if (!task->keeps_output) posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    }

    pid_t child = 0;
    const char **words = task->command.items;
    announce(task->command);
    int error = posix_spawnp(&child, words[0], &files, &attributes, (char *const *)words, environ);
    if (error) fail("cannot run %s: %s", words[0], strerror(error));
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return child;
}

/* Returns when some child may have ended. Any other signal ends coopcc, by that signal. */
static void await_signal(void)
{
    int number = SIGCHLD;
    sigwait(&watched, &number);
    if (number == SIGCHLD) return;
    clean_up();
    raise(number);
    _exit(128 + number);
}

static bool wait_for(pid_t child, const char *name)
{
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(child, &status, WNOHANG)) == 0) await_signal();
    if (ended < 0) fail("cannot wait for %s: %s", name, strerror(errno));
    if (WIFSIGNALED(status)) note("%s was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    return status == 0;
}

void run_jobs(job *jobs, size_t count)
{
    prepare();
    children = allocate(count, sizeof *children);
    for (child_count = 0; child_count < count; child_count++) children[child_count] = start(&jobs[child_count]);
    for (size_t i = 0; i < count; i++) {
        jobs[i].succeeded = wait_for(children[i], jobs[i].command.items[0]);
        children[i] = 0;
    }
    child_count = 0;
}

void run_or_exit(list command)
{
    job task = {.command = command};
    run_jobs(&task, 1);
    if (!task.succeeded) exit(EXIT_FAILURE);
}

const char *output_of(list command)
{
    job task = {.command = command, .log = temporary("output")};
    run_jobs(&task, 1);
    return task.succeeded ? read_file(task.log, NULL) : NULL;
}

void become(list command)
{
    announce(command);
    execvp(command.items[0], (char *const *)command.items);
    fail("cannot run %s: %s", command.items[0], strerror(errno));
}
