# shellcheck shell=bash
# Opens pages in headless Chromium, and drives them with probe.js.

source "$BATS_TEST_DIRNAME/../loop/student.bash"

need_browser() {
    browser=$(type -P chromium chromium-browser google-chrome | head -n 1)
    [[ -n $browser ]] || skip "needs Chromium"
}

# browse WIDTH ADDRESS...: opens each page in a frame, with probe.js, and prints what that logs.
# A frame, because a headless window cannot be as narrow as a phone.
browse() {
    local address page
    for address in "${@:2}"; do
        page=${address%%\?*}
        { cat "$page" && echo '<script>' && cat "$BATS_TEST_DIRNAME/probe.js" && echo '</script>'; } \
            >"probed-$page"
        echo "<iframe width=$1 height=900 src='probed-$address'></iframe>"
    done >frames.html
    HOME=$BATS_FILE_TMPDIR timeout 300 "$browser" --headless --no-sandbox --disable-gpu \
        --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --blink-settings=preferredColorScheme="${scheme:-1}" --enable-logging=stderr \
        --virtual-time-budget=60000 --dump-dom "file://$PWD/frames.html" 2>browser.log >/dev/null 3>&-
    if grep CONSOLE browser.log | grep -v '"PROBE '; then return 1; fi
    sed -n 's/^[^"]*"PROBE \(.*\) END", source.*/\1/p' browser.log
}

# shellcheck disable=SC2154 # `run` sets it.
has_line() {
    grep -qxF -- "$1" <<<"$output" || { echo "no line: $1" && false; }
}
