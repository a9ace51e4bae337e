# Checks that includes point only down, that they start from the root, and that each layer keeps to
# the libraries that it may use. The top-level folders are in the order below. Inside each, the order
# is that of .ci/layers/FOLDER, lowest first, where "." stands for the files at its top.
BEGIN {
    count = split("sim proto server tools tests", layers, " ")
    for (i = 1; i <= count; i++) {
        height[layers[i]] = i
        while ((getline folder < (".ci/layers/" layers[i])) > 0) {
            place[layers[i] "/" folder] = ++places
        }
    }
    serving = "uv|wslay/.*|http_parser|sodium"
    outside = "unistd|fcntl|dirent|time|signal|pthread|threads|poll|netdb|(sys|arpa|netinet)/.*"
    banned["sim"] = "^(" serving "|" outside "|msgpack.*|zstd)\\.h$"
    banned["proto"] = "^(" serving ")\\.h$"
}

function refuse(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why
    failed = 1
}

function folder_of(path,    parts) {
    return split(path, parts, "/") > 2 ? parts[1] "/" parts[2] : parts[1] "/."
}

FNR == 1 && !(folder_of(FILENAME) in place) {
    refuse(folder_of(FILENAME) " has no place in .ci/layers/")
}

/^[ \t]*#[ \t]*include/ {
    split($0, quoted, /["<>]/)
    header = quoted[2]
    split(header, theirs, "/")
    split(FILENAME, ours, "/")
    # A client library is copied into other people's programs, so it names its files as they will.
    client = FILENAME ~ /^proto\/clients\//
    if (header == "foliot.h") {
        theirs[1] = "proto" # The library's headers go by the names that they are installed under.
    }
    if (theirs[1] in height) {
        if (height[theirs[1]] > height[ours[1]]) {
            refuse(ours[1] "/ may not use " theirs[1] "/")
        } else if (folder_of(FILENAME) in place && folder_of(header) in place &&
                   place[folder_of(header)] > place[folder_of(FILENAME)]) {
            refuse(folder_of(FILENAME) " may not use " folder_of(header) ", which is above it")
        }
    } else if (header ~ /\.\./) {
        refuse("include \"" header "\" by its path from the root")
    } else if (!client && ours[1] in banned && header ~ banned[ours[1]]) {
        refuse(ours[1] "/ may not use <" header ">")
    } else if (header == "yaml.h" && folder_of(FILENAME) != "sim/data") {
        refuse("only sim/data may use <yaml.h>")
    }
}

END {
    exit failed
}
