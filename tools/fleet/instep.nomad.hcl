# One match for each `nomad job dispatch instep`. See docs/fleets.md.

variable "server" {
  description = "Where instep-server is on each node."
  type        = string
  default     = "/usr/local/bin/instep-server"
}

job "instep" {
  type = "batch"

  parameterized {
    payload       = "forbidden"
    meta_optional = ["players", "seconds", "seed", "start_timeout"]
  }

  meta {
    players       = "4"
    seconds       = "10min"
    seed          = "1"
    start_timeout = "1min"
  }

  group "match" {
    # A new server would be a new match, at another address.
    restart {
      attempts = 0
      mode     = "fail"
    }

    reschedule {
      attempts  = 0
      unlimited = false
    }

    network {
      port "game" {}
      port "metrics" {}
    }

    service {
      name     = "instep"
      provider = "nomad"
      port     = "game"

      check {
        type     = "http"
        port     = "metrics"
        path     = "/healthz"
        interval = "5s"
        timeout  = "2s"

        # A server whose game hangs cannot end by itself. With no restarts left, this ends it.
        check_restart {
          limit = 12
        }
      }
    }

    service {
      name     = "instep-metrics"
      provider = "nomad"
      port     = "metrics"
    }

    task "server" {
      driver = "raw_exec"

      config {
        command = var.server
        args = [
          "--bind=${NOMAD_IP_game}",
          "--port=${NOMAD_PORT_game}",
          "--metrics=${NOMAD_ADDR_metrics}",
          "--players=${NOMAD_META_players}",
          "--max-players=${NOMAD_META_players}",
          "--seconds=${NOMAD_META_seconds}",
          "--seed=${NOMAD_META_seed}",
          "--start-timeout=${NOMAD_META_start_timeout}",
          "--when-empty=end",
          "--seat-hold=1min",
          "--no-pause",
          "--out=${NOMAD_ALLOC_DIR}/data",
          "--json",
        ]
      }

      # A server that is told to stop gives its players up to 45 s to hear of it. The node's
      # max_kill_timeout, 30 s by default, caps this.
      kill_signal  = "SIGTERM"
      kill_timeout = "50s"

      resources {
        cpu    = 100
        memory = 128
      }

      logs {
        max_files     = 2
        max_file_size = 10
      }
    }
  }
}
