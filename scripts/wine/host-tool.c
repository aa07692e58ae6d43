// Runs the Linux program of the same name, such as `lame` for lame.exe. A Windows program under Wine can start one,
// but can neither wait for it nor read its output, so a shell leaves both in files.

#include <ctype.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <windows.h>

static void write_quoted(FILE *script, const wchar_t *word) {
    char text[4096];
    WideCharToMultiByte(CP_UTF8, 0, word, -1, text, sizeof text, NULL, NULL);
    // The prefix has a link for each drive, named in lower case.
    int has_drive = text[0] && text[1] == ':';
    if (has_drive) text[0] = (char)tolower(text[0]);
    fputs(has_drive ? " \"$WINEPREFIX\"/dosdevices/'" : " '", script);
    for (const char *letter = text; *letter; letter++) {
        if (*letter == '\'') fputs("'\\''", script);
        else fputc(*letter == '\\' ? '/' : *letter, script);
    }
    fputc('\'', script);
}

int wmain(int count, wchar_t **words) {
    char base[MAX_PATH], path[MAX_PATH + 8], tool[MAX_PATH];
    GetModuleFileNameA(NULL, tool, sizeof tool);
    *strrchr(tool, '.') = 0;
    snprintf(base, sizeof base, "%s/run-%d", getenv("HOST_TOOL_FOLDER"), _getpid());

    FILE *script = fopen(base, "wb");
    fputs(strrchr(tool, '\\') + 1, script);
    for (int index = 1; index < count; index++) write_quoted(script, words[index]);
    fputs(" >\"$0.out\"; echo $? >\"$0.new\"; mv \"$0.new\" \"$0.status\"; rm \"$0\"\n", script);
    fclose(script);
    snprintf(path, sizeof path, "\"%s\"", base);
    _spawnl(_P_NOWAIT, "/bin/sh", "sh", path, NULL);

    FILE *file = NULL;
    snprintf(path, sizeof path, "%s.status", base);
    for (int waits = 0; waits < 6000 && !(file = fopen(path, "rb")); waits++) Sleep(10);
    int status;
    if (!file || fscanf(file, "%d", &status) != 1) return 1;
    fclose(file);
    remove(path);

    snprintf(path, sizeof path, "%s.out", base);
    file = fopen(path, "rb");
    _setmode(_fileno(stdout), _O_BINARY);
    for (int byte; (byte = fgetc(file)) != EOF;) putchar(byte);
    fclose(file);
    remove(path);
    return status;
}
