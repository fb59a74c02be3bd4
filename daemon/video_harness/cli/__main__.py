from video_harness.cli import main

main()
