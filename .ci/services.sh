# shellcheck shell=bash
# Source this file to install and start what the tests under cms/ need, on
# Debian: PostgreSQL on loopback, Chromium, Quill and Playwright. What is
# already installed or running is left as it is.

descant_services() {
	local home=${DESCANT_SERVICES:-/var/tmp/descant-services-$(id -u)}
	local port=${DESCANT_POSTGRES_PORT:-54329}
	local as_root=(sudo) as_owner=() missing=() bin

	if [ "$(id -u)" = 0 ]; then
		as_root=()
		as_owner=(runuser -u postgres --) # PostgreSQL refuses to run as root
	fi

	compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || missing+=(postgresql)
	command -v chromium >/dev/null || missing+=(chromium fonts-noto-color-emoji)
	command -v npm >/dev/null || missing+=(npm)
	if [ ${#missing[@]} -gt 0 ]; then
		"${as_root[@]}" apt-get update -qq || return
		"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
			apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null || return
	fi

	mkdir -p "$home/postgres" && chmod 755 "$home" || return
	if [ ! -f "$home/node_modules/quill/dist/quill.js" ] || [ ! -d "$home/node_modules/playwright-core" ]; then
		npm install --prefix "$home" --silent --no-audit --no-fund quill@2.0.3 playwright-core@1 || return
	fi

	bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
	(
		cd "$home/postgres" || exit
		[ ${#as_owner[@]} = 0 ] || chown postgres . || exit
		if [ ! -f data/PG_VERSION ]; then
			(umask 077 && head -c 16 /dev/urandom | od -An -tx1 | tr -d ' \n' >password) || exit
			chown --reference=. password || exit
			"${as_owner[@]}" "$bin/initdb" -D data -U descant -A scram-sha-256 --pwfile=password \
				-E UTF8 --no-locale --no-sync >/dev/null || exit
		fi
		"$bin/pg_isready" -q -h 127.0.0.1 -p "$port" ||
			"${as_owner[@]}" "$bin/pg_ctl" start -s -w -D data -l log \
				-o "-h 127.0.0.1 -p $port -k '' -N 200" </dev/null >/dev/null
	) || return

	DESCANT_POSTGRES="postgres://descant:$(cat "$home/postgres/password")@127.0.0.1:$port/postgres?sslmode=disable"
	DESCANT_CHROMIUM=$(command -v chromium)
	export DESCANT_POSTGRES DESCANT_CHROMIUM
	export DESCANT_POSTGRES_BIN=$bin
	export DESCANT_NODE_MODULES=$home/node_modules
	export DESCANT_NO_SKIP=1 # a test that lacks one of these fails
}

descant_services
