# Checks that includes point only down (tests, tools, server, proto, sim), that they start from the
# root, and that each layer keeps to the libraries that it may use.
BEGIN {
    count = split("sim proto server tools tests", layers, " ")
    for (i = 1; i <= count; i++) {
        height[layers[i]] = i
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
        }
    } else if (header ~ /\.\./) {
        refuse("include \"" header "\" by its path from the root")
    } else if (!client && ours[1] in banned && header ~ banned[ours[1]]) {
        refuse(ours[1] "/ may not use <" header ">")
    }
}

END {
    exit failed
}
